import { header, type Limits, Page, UNMARKED } from "./page.ts";
import { type Range, union } from "./ranges.ts";
import type { SnapshotStore } from "./snapshots.ts";
import type { TextFile } from "./text-file.ts";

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
export function fillPage(page: Page, file: TextFile, ranges: readonly Range[]): void {
  for (const range of union(ranges)) {
    const end = Math.min(range.end, file.lineCount);
    for (let start = range.start; start < end; start += BATCH_LINES) {
      const lines = file.lines(start, Math.min(start + BATCH_LINES, end));
      if (!lines.every((text, offset) => page.add(start + offset, text))) return;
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
  const page = new Page(limits, UNMARKED);
  fillPage(page, file, ranges);
  return [header(name, snapshots.record(path, file, page.seen).tag), ...page.rows].join("\n");
}
