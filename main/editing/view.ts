import { cutLine, header, type Limits, Page } from "./page.ts";
import { lineRange, type Range, union } from "./ranges.ts";
import type { SnapshotStore } from "./snapshots.ts";
import type { TextFile } from "./text-file.ts";

/**
 * Loads a file and makes the given lines (counted from 1) editable under the returned tag. The caller shows each
 * text as it is: one over `maxColumns` bytes comes back cut, and is protected as such. Lines past the end are left
 * out. Throws for a missing, binary, special or oversized file.
 */
export async function viewLines(
  snapshots: SnapshotStore,
  path: string,
  lineNumbers: Iterable<number>,
  maxColumns = 0,
): Promise<{ tag: string; lines: Map<number, string> }> {
  const file = await snapshots.load(path);
  if (!file) throw new Error(`${path} does not exist.`);
  const lines = new Map<number, string>();
  const whole: Range[] = [];
  for (const number of lineNumbers) {
    if (number < 1 || number > file.lineCount) continue;
    const text = file.line(number - 1);
    lines.set(number, cutLine(text, maxColumns));
    if (lines.get(number) === text) whole.push(lineRange(number - 1));
  }
  const shown = [...lines.keys()].map((number) => lineRange(number - 1));
  return { tag: snapshots.record(path, file, { shown, whole }).tag, lines };
}

/** A file that a tool call is about. */
export interface Target {
  /** Its real path. */
  path: string;
  /** What the model and the user see it called. */
  name: string;
}

/** Decoding in batches is fast, and a full page stops it early. */
const BATCH_LINES = 512;

/** Puts those of `ranges` that the file has on the page. */
export function fillPage(page: Page, file: TextFile, ranges: readonly Range[], mark?: (index: number) => string): void {
  for (const range of union(ranges)) {
    const end = Math.min(range.end, file.lineCount);
    for (let start = range.start; start < end; start += BATCH_LINES) {
      const lines = file.lines(start, Math.min(start + BATCH_LINES, end));
      if (!lines.every((text, offset) => page.add(start + offset, text, mark?.(start + offset)))) return;
    }
  }
}

/** Numbered lines under a header that makes them editable. */
export function showRanges(
  snapshots: SnapshotStore,
  { path, name }: Target,
  file: TextFile,
  ranges: readonly Range[],
  limits: Limits,
): string {
  const page = new Page(limits);
  fillPage(page, file, ranges);
  return [header(name, snapshots.record(path, file, page.seen).tag), ...page.rows].join("\n");
}
