import { diffArrays } from "diff";
import type { DiffHunk } from "../../main/protocol/views/diff.ts";

/** How far to look for a line's counterpart, when one side of a change is longer. */
const LOOKAHEAD = 12;
const MOST_EDITS = 500;

export interface Line {
  change: "none" | "removed" | "added";
  text: string;
  oldNumber?: number;
  newNumber?: number;
  /** The text that this line replaces or is replaced by. */
  counterpart?: string;
}

/** One row of the split layout. An unchanged line stands on both sides. */
type Pair = [before: Line | undefined, after: Line | undefined];

export interface Rows {
  lines: Line[];
  pairs: Pair[];
}

export function rowsOf(hunk: DiffHunk, hidesWhitespace = false): Rows {
  const lines = hidesWhitespace ? withoutWhitespaceChanges(numbered(hunk)) : numbered(hunk);
  const pairs: Pair[] = [];
  let removed: Line[] = [];
  let added: Line[] = [];
  const endChange = () => {
    for (const pair of align(removed, added)) pairs.push(pair);
    removed = [];
    added = [];
  };
  for (const line of lines) {
    if (line.change === "none") {
      endChange();
      pairs.push([line, line]);
    } else {
      (line.change === "removed" ? removed : added).push(line);
    }
  }
  endChange();
  return { lines, pairs };
}

function numbered({ oldStart, newStart, lines }: DiffHunk): Line[] {
  let oldNumber = oldStart;
  let newNumber = newStart;
  return lines.map((line): Line => {
    const text = line.slice(1);
    if (line.startsWith("-")) return { change: "removed", text, oldNumber: oldNumber++ };
    if (line.startsWith("+")) return { change: "added", text, newNumber: newNumber++ };
    return { change: "none", text, oldNumber: oldNumber++, newNumber: newNumber++ };
  });
}

/** A line that differs only in its blanks is shown as unchanged, in its new form. */
function withoutWhitespaceChanges(lines: Line[]): Line[] {
  const before = lines.filter(({ change }) => change !== "added");
  const after = lines.filter(({ change }) => change !== "removed");
  const inkOf = ({ text }: Line) => text.replace(/\s+/g, "");
  const parts = diffArrays(before.map(inkOf), after.map(inkOf), { maxEditLength: MOST_EDITS });
  if (!parts) return lines;
  const [olds, news] = [before.values(), after.values()];
  return parts.flatMap(({ added, removed, value }) =>
    value.map((): Line => {
      const old = added ? undefined : olds.next().value;
      const fresh = removed ? undefined : news.next().value;
      const change = added ? "added" : removed ? "removed" : "none";
      return { change, text: (fresh ?? old)?.text ?? "", oldNumber: old?.oldNumber, newNumber: fresh?.newNumber };
    }),
  );
}

/** Gives each line of the shorter side the most alike line of the longer one, keeping their order. */
function align(removed: Line[], added: Line[]): Pair[] {
  const grew = added.length >= removed.length;
  const [shorter, longer] = grew ? [removed, added] : [added, removed];
  const partners = new Map<Line, Line>();
  let next = 0;
  shorter.forEach((line, index) => {
    const spare = longer.length - next - (shorter.length - index);
    const scores = longer.slice(next, next + Math.min(spare, LOOKAHEAD) + 1).map((other) => likeness(line, other));
    next += scores.indexOf(Math.max(...scores));
    const partner = longer[next++] as Line;
    partners.set(partner, line);
    partner.counterpart = line.text;
    line.counterpart = partner.text;
  });
  return longer.map((line) => (grew ? [partners.get(line), line] : [line, partners.get(line)]));
}

/** How many characters two lines share at their two ends, leaving indentation aside. */
function likeness(first: Line, second: Line): number {
  const [a, b] = [first.text.trim(), second.text.trim()];
  const most = Math.min(a.length, b.length);
  let head = 0;
  while (head < most && a[head] === b[head]) head++;
  let tail = 0;
  while (head + tail < most && a.at(-1 - tail) === b.at(-1 - tail)) tail++;
  return head + tail;
}

/** Names a change that is easy to miss. */
export function subtleChange(lines: Line[]): string | undefined {
  const without = (change: Line["change"]) => lines.flatMap((line) => (line.change === change ? [] : `${line.text}\n`));
  const [before, after] = [without("added").join(""), without("removed").join("")];
  if (before === after) return "Line endings only";
  return before.replace(/\s+/g, "") === after.replace(/\s+/g, "") ? "Whitespace only" : undefined;
}
