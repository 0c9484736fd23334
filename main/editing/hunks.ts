import type { DiffHunk, DiffView, FileDiff } from "../protocol/views/diff.ts";
import { cutLine } from "./page.ts";
import { spanOf, widen } from "./ranges.ts";
import type { Splice } from "./splices.ts";
import type { TextFile } from "./text-file.ts";

const CONTEXT_LINES = 3;
const STORED_LINES = 400;
const STORED_COLUMNS = 1000;

/** The splices behind each hunk of the preview: those whose context would touch go together. */
export function groupIntoHunks(splices: readonly Splice[]): Splice[][] {
  const groups: Splice[][] = [];
  for (const splice of splices) {
    const group = groups.at(-1);
    const previous = group?.at(-1);
    if (group && previous && splice.start - previous.end <= 2 * CONTEXT_LINES) group.push(splice);
    else groups.push([splice]);
  }
  return groups;
}

/** Drawn from the very splices that get written, so that the two cannot disagree. */
export function fileDiffOf(name: string, before: TextFile | undefined, splices: readonly Splice[]): FileDiff {
  const diff: FileDiff = { path: name, status: before ? "modified" : "added", added: 0, removed: 0, hunks: [] };
  for (const group of groupIntoHunks(splices)) {
    const { start, end } = widen(spanOf(group), CONTEXT_LINES, before?.lineCount ?? 0);
    const old = before?.lines(start, end) ?? [];
    const hunk: DiffHunk = { oldStart: start + 1, newStart: start + 1 + diff.added - diff.removed, lines: [] };
    let next = start;
    const takeOld = (mark: string, until: number) => {
      for (; next < until; next++) hunk.lines.push(mark + old[next - start]);
    };
    for (const splice of group) {
      takeOld(" ", splice.start);
      takeOld("-", splice.end);
      for (const { text } of splice.rows) hunk.lines.push(`+${text}`);
      if (before && splice.endsInNewline !== undefined) hunk.finalNewline = splice.endsInNewline ? "added" : "removed";
      diff.removed += splice.end - splice.start;
      diff.added += splice.rows.length;
    }
    takeOld(" ", end);
    diff.hunks.push(hunk);
  }
  return diff;
}

/** A diff small enough to keep in the conversation's log. */
export function storedDiff(files: readonly FileDiff[]): DiffView {
  let room = STORED_LINES;
  const bounded = files.map((file): FileDiff => {
    let omittedLines = 0;
    const hunks = file.hunks.flatMap((hunk) => {
      const lines = hunk.lines.slice(0, room).map((line) => cutLine(line, STORED_COLUMNS));
      room -= lines.length;
      omittedLines += hunk.lines.length - lines.length;
      return lines.length > 0 ? { ...hunk, lines } : [];
    });
    return { ...file, hunks, ...(omittedLines > 0 && { omittedLines }) };
  });
  return { kind: "diff", files: bounded };
}
