import type { PartVerdict } from "../../main/protocol/approvals.ts";

export type Tone = "allowed" | "asks" | "critical";

export interface Stretch {
  start: number;
  end: number;
  tone: Tone;
  folded: boolean;
}

type Range = [start: number, end: number];

export const FEW_PARTS = 5;
const END_LINES = 4;
const END_LENGTH = 240;
/** Folding less than this would save no room. */
const LEAST_FOLDED = { lines: 4, length: 200 };

export function toneOf({ action, critical }: PartVerdict): Tone {
  if (critical) return "critical";
  return action === "allow" ? "allowed" : "asks";
}

/** The flagged parts, with the others that ask if they are few. */
export function notableParts(parts: readonly PartVerdict[]): PartVerdict[] {
  const asking = parts.filter(({ action }) => action !== "allow");
  return asking.length <= FEW_PARTS ? asking : asking.filter(({ flagged }) => flagged);
}

/**
 * Cuts a command wherever its verdict changes, and says which stretches may be folded away: never its head, its tail
 * or a flagged part. The stretches add up to the command.
 */
export function stretchesOf(command: string, parts: readonly PartVerdict[]): Stretch[] {
  const critical = rangesOf(parts.filter((part) => toneOf(part) === "critical"));
  const asking = rangesOf(parts.filter((part) => toneOf(part) === "asks"));
  const inView = notableParts(parts).filter(({ flagged, start, end }) => flagged || end - start <= END_LENGTH);
  const folds = foldsOf(command, rangesOf(inView));
  const cuts = [...new Set([0, ...[critical, asking, folds].flat(2)])].filter((cut) => cut < command.length);
  return cuts
    .sort((a, b) => a - b)
    .map((start, index) => {
      const isIn = (ranges: Range[]) => ranges.some(([from, to]) => from <= start && start < to);
      const tone = isIn(critical) ? "critical" : isIn(asking) ? "asks" : "allowed";
      return { start, end: cuts[index + 1] ?? command.length, tone, folded: isIn(folds) };
    });
}

function foldsOf(command: string, inView: Range[]): Range[] {
  // Blanks at the end must not push the real ending out of view.
  const ending = command.trimEnd().length;
  const head = command.slice(0, END_LENGTH).split("\n").slice(0, END_LINES).join("\n");
  const tail = command.slice(0, ending).slice(-END_LENGTH).split("\n").slice(-END_LINES).join("\n");
  const kept = merged([
    [0, wholeCharacter(command, head.length)],
    ...inView,
    [wholeCharacter(command, ending - tail.length), ending],
  ]);
  return kept
    .map(([, end], index): Range => [end, kept[index + 1]?.[0] ?? command.length])
    .filter(
      ([start, end]) =>
        end - start >= LEAST_FOLDED.length || command.slice(start, end).split("\n").length > LEAST_FOLDED.lines,
    );
}

/** Moves an offset out of the middle of a surrogate pair. */
function wholeCharacter(text: string, offset: number): number {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff ? offset - 1 : offset;
}

function rangesOf(parts: PartVerdict[]): Range[] {
  return merged(parts.map(({ start, end }) => [start, end]));
}

function merged(ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = result.at(-1);
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else result.push([start, end]);
  }
  return result;
}
