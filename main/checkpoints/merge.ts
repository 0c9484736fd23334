import { diffLines } from "../editing/line-diff.ts";
import { bytesOf, type Lines, linesOf } from "./lines.ts";

/** One side's replacement for lines `start` up to `end` of the base. */
interface Edit {
  start: number;
  end: number;
  lines: string[];
  /** It leaves the file without a last newline, so nothing can follow it. */
  endsOpen: boolean;
}

export interface Merged {
  bytes: Buffer;
  /** Both sides changed the same lines. There, `wanted` has won. */
  overlaps: boolean;
}

/** Makes in `current` the changes that lead from `base` to `wanted`. Lines are compared and copied as bytes. */
export async function merge(base: Buffer, current: Buffer, wanted: Buffer): Promise<Merged> {
  const [from, ours, theirs] = await Promise.all([base, current, wanted].map(linesOf));
  // The lines of UTF-16 or UTF-32 do not mix with those of any other encoding.
  const wide = new Set([from, ours, theirs].map((side) => side?.file.encoding.name.match(/^UTF-(16|32).*/)?.[0]));
  if (!from || !ours || !theirs || wide.size > 1) return { bytes: wanted, overlaps: true };

  const [kept, made] = await Promise.all([editsOf(from, ours), editsOf(from, theirs)]);
  const edits = [...made, ...kept].sort((a, b) => a.start - b.start || a.end - b.end);
  const isWanted = new Set(made);
  const parts: string[][] = [];
  let overlaps = false;
  let next = 0;
  for (const group of colliding(edits)) {
    const [first, second] = group as [Edit, ...Edit[]];
    if (second && !(group.length === 2 && isSame(first, second))) overlaps = true;
    parts.push(from.raw.slice(next, first.start));
    next = first.start;
    for (const edit of second ? group.filter((each) => isWanted.has(each)) : group) {
      parts.push(from.raw.slice(next, edit.start), edit.lines);
      next = edit.end;
    }
  }
  parts.push(from.raw.slice(next));
  return { bytes: bytesOf(ours.bom.equals(from.bom) ? theirs.bom : ours.bom, parts.flat()), overlaps };
}

async function editsOf(base: Lines, side: Lines): Promise<Edit[]> {
  return (await diffLines(base.raw, side.raw)).map(({ old, fresh }) => ({
    ...old,
    lines: side.raw.slice(fresh.start, fresh.end),
    endsOpen: fresh.end === side.raw.length && fresh.end > fresh.start && !side.file.endsInNewline,
  }));
}

/** Groups edits that share a line, or whose order nothing decides. Those that merely touch stay apart. */
function colliding(edits: readonly Edit[]): Edit[][] {
  const groups: Edit[][] = [];
  let end = 0;
  for (const [index, edit] of edits.entries()) {
    const last = edits[index - 1];
    const insertsAlike = last?.start === edit.start && edit.start === edit.end;
    if (edit.start < end || insertsAlike || last?.endsOpen) groups.at(-1)?.push(edit);
    else groups.push([edit]);
    end = Math.max(end, edit.end);
  }
  return groups;
}

function isSame(one: Edit, other: Edit): boolean {
  return one.start === other.start && one.end === other.end && one.lines.join("") === other.lines.join("");
}
