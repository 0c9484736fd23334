import { messageOf } from "../protocol/errors.ts";
import { count } from "../protocol/text.ts";
import { inWorker } from "./background.ts";
import type { FileChange, Workspace } from "./change.ts";
import { decodeWhole, UTF8, utf8Of } from "./encoding.ts";
import { header, type Limits, Page } from "./page.ts";
import { firstGap, lineRange, type Range, shift, union, widen, within } from "./ranges.ts";
import type { Splice } from "./splices.ts";
import { hasParser } from "./syntax.ts";
import { TextFile } from "./text-file.ts";
import { fillPage } from "./view.ts";

const CONTEXT_LINES = 2;
/** Of a long run of new lines only both ends come back: the model has just written the rest. */
const ECHOED_LINES = 12;
const MAX_PARSED_BYTES = 1024 * 1024;

/** Records the version just written, and gives its header with the changed lines marked "*" among their neighbours. */
export function reportChange({ snapshots }: Workspace, change: FileChange, limits: Limits, echo: boolean): string {
  const { path, name, before, splices } = change;
  const after = new TextFile(change.after, before && before.encoding !== UTF8 ? before.encoding : utf8Of(change.after));
  const fresh = freshRanges(splices);
  const changed = union(fresh);
  const page = new Page(limits, (index) => (firstGap(changed, lineRange(index)) ? " " : "*"));
  const around = fresh.flatMap(bothEnds).map((range) => widen(range, CONTEXT_LINES, after.lineCount));
  if (echo) fillPage(page, after, around);

  const parent = before && snapshots.find(path, before);
  // Lone CRs can change what counts as a line, and then no old number holds.
  const grown = splices.reduce((sum, { start, end, rows }) => sum + rows.length - (end - start), 0);
  const expectedLines = (before?.lineCount ?? 0) + grown;
  const numbersHold =
    after.lineCount === expectedLines || (after.lineCount === expectedLines - 1 && after.endsInNewline);
  const carry = (kind: "shown" | "whole") => [
    ...page.seen[kind],
    ...(numbersHold ? carryForward(parent?.seen[kind] ?? [], splices, after.lineCount) : []),
  ];
  const replaced = splices.map(({ start, end, rows }) => ({ start, end, length: rows.length }));
  const origin = parent && after.lineCount === expectedLines ? { tag: parent.tag, replaced } : undefined;
  const { tag } = snapshots.record(path, after, { shown: carry("shown"), whole: carry("whole") }, origin);

  const rows = echo ? page.rows : [`Wrote ${count(after.lineCount, "line", "lines")}.`];
  const more = page.stoppedAt === undefined ? [] : [`(More changes follow from line ${page.stoppedAt + 1}.)`];
  return [header(name, tag), ...rows, ...more].join("\n");
}

/** Where each splice's rows lie in the new version. */
function freshRanges(splices: readonly Splice[]): Range[] {
  let moved = 0;
  return splices.map(({ start, end, rows }) => {
    const range = shift({ start, end: start + rows.length }, moved);
    moved += rows.length - (end - start);
    return range;
  });
}

function bothEnds({ start, end }: Range): Range[] {
  return [
    { start, end: Math.min(end, start + ECHOED_LINES) },
    { start: Math.max(start, end - ECHOED_LINES), end },
  ];
}

/** Known lines stay known where they move to, and so do the rows written in their place. */
function carryForward(known: readonly Range[], splices: readonly Splice[], lineCount: number): Range[] {
  const carried: Range[] = [];
  let next = 0;
  let moved = 0;
  const keepUntil = (end: number) => {
    for (const part of within(known, { start: next, end })) carried.push(shift(part, moved));
  };
  for (const splice of splices) {
    keepUntil(splice.start);
    const replacesKnown = !firstGap(known, splice);
    for (const [offset, { copyOf }] of splice.rows.entries()) {
      const isKnown = copyOf === undefined ? replacesKnown : !firstGap(known, lineRange(copyOf));
      if (isKnown) carried.push(lineRange(splice.start + moved + offset));
    }
    moved += splice.rows.length - (splice.end - splice.start);
    next = splice.end;
  }
  keepUntil(lineCount - moved);
  return carried;
}

/** Never throws: whatever the parser does, the edit stands. */
export async function syntaxWarning({ path, name, before, after }: FileChange): Promise<string | undefined> {
  if (!before || !hasParser(path) || after.length > MAX_PARSED_BYTES) return undefined;
  const textOf = (bytes: Buffer) => decodeWhole(before.encoding, bytes);
  try {
    const error = await inWorker("newSyntaxError", path, textOf(before.bytes), textOf(after));
    return (
      error && `${name} parsed before this change and no longer does: ${error}. It was written as sent; mend it next.`
    );
  } catch (error) {
    return `The syntax of ${name} could not be checked: ${messageOf(error)}`;
  }
}
