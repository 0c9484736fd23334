import { diffArrays } from "diff";
import type { Mark } from "../highlight/segments.ts";
import type { Line } from "./rows.ts";

const MOST_EDITS = 40;
const LONGEST_LINE = 4000;
/** With less than this share in common a line is new, and marks would only be noise. */
const LEAST_KEPT = 0.3;

/** The words that differ from the line's counterpart, and any blanks at the end of a changed line. */
export function marksOf(line: Line): Mark[] {
  if (line.change === "none") return [];
  const end = line.text.trimEnd().length;
  const trailing = end < line.text.length ? [{ start: end, end: line.text.length, blanks: true }] : [];
  return [...trailing, ...changedWords(line)];
}

function changedWords({ change, text, counterpart }: Line): Mark[] {
  if (counterpart === undefined || text.length + counterpart.length > 2 * LONGEST_LINE) return [];
  const [before, after] = change === "removed" ? [text, counterpart] : [counterpart, text];
  const parts = diffArrays(words(before), words(after), { maxEditLength: MOST_EDITS }) ?? [];
  const kept = parts.flatMap((part) => (part.added || part.removed ? [] : part.value)).join("");
  if (inked(kept) < LEAST_KEPT * Math.min(inked(before), inked(after))) return [];

  const marks: Mark[] = [];
  let end = 0;
  for (const part of parts) {
    if (change === "removed" ? part.added : part.removed) continue;
    const value = part.value.join("");
    const start = end;
    end += value.length;
    if (!part.added && !part.removed) continue;
    const last = marks.at(-1);
    const blanks = value.trim() === "";
    // Changed words with one space between them read better as one phrase.
    if (last && !last.blanks && !blanks && text.slice(last.end, start) === " ") last.end = end;
    else marks.push({ start, end, blanks });
  }
  return marks;
}

function words(text: string): string[] {
  return text.match(/[\p{L}\p{M}\p{N}_]+|\s+|./gsu) ?? [];
}

function inked(text: string): number {
  return text.replace(/\s+/g, "").length;
}
