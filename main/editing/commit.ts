import type { DiffView, HunkRef } from "../protocol/views/diff.ts";
import { type FileChange, type Workspace, withSplices } from "./change.ts";
import { fileDiffOf, groupIntoHunks, storedDiff } from "./hunks.ts";
import type { FileWrite } from "./journal.ts";
import { cutLine } from "./page.ts";
import { describeRange, spanOf } from "./ranges.ts";
import { reportChange, syntaxWarning } from "./report.ts";
import type { Splice } from "./splices.ts";
import { writeFiles } from "./write-files.ts";

export interface Proposal {
  changes: FileChange[];
  warnings: string[];
  /** The model sent each file whole, so its lines need not come back. */
  isRewrite?: boolean;
}

const MAX_REPORT_BYTES = 12 * 1024;
const MAX_WARNINGS = 10;

export function previewOf(changes: readonly FileChange[]): DiffView {
  return { kind: "diff", files: changes.map(({ name, before, splices }) => fileDiffOf(name, before, splices)) };
}

export function writeOf({ path, before, after }: FileChange) {
  return { path, before: before?.bytes, after };
}

/** Writes what the user left ticked, and says what happened. */
export async function commit(workspace: Workspace, proposal: Proposal, rejectedHunks: readonly HunkRef[]) {
  const sifted = proposal.changes.map((change, file) =>
    sift(change, new Set(rejectedHunks.filter((ref) => ref.file === file).map(({ hunk }) => hunk))),
  );
  const changes = sifted.flatMap(({ kept }) => kept ?? []);
  const rejections = sifted.flatMap(({ notes }) => notes);
  const syntaxWarnings = Promise.all(changes.map(syntaxWarning));
  if (changes.length > 0) await write(workspace, changes.map(writeOf));

  const { maxBytes, maxColumns } = workspace.limits();
  const limits = { maxColumns, maxBytes: Math.ceil(Math.min(maxBytes / 2, MAX_REPORT_BYTES) / changes.length) };
  const echo = !proposal.isRewrite || rejections.length > 0;
  const reports = changes.map((change) => reportChange(workspace, change, limits, echo));
  const warnings = [...(await syntaxWarnings).filter(Boolean), ...proposal.warnings.slice(0, MAX_WARNINGS)];
  const verdict = changes.length > 0 ? "these hunks, which were not written" : "every hunk, so nothing was written";
  const lines = [
    ...(rejections.length > 0 ? [`The user rejected ${verdict}. Do not redo them unasked.`, ...rejections] : []),
    ...reports,
    ...warnings.map((warning) => `Warning: ${warning}`),
  ];
  return { text: lines.join("\n"), view: storedDiff(previewOf(changes).files), wrote: changes.length > 0 };
}

function write({ journal, record }: Workspace, writes: FileWrite[]): Promise<void> {
  const perform = () => writeFiles(writes, journal);
  return record ? record(writes, perform) : perform();
}

function sift(change: FileChange, rejected: ReadonlySet<number>): { kept?: FileChange; notes: string[] } {
  if (rejected.size === 0) return { kept: change, notes: [] };
  const hunks = groupIntoHunks(change.splices);
  const splices = hunks.filter((_, index) => !rejected.has(index)).flat();
  const notes = hunks.filter((_, index) => rejected.has(index)).map((hunk) => describeHunk(change.name, hunk));
  return { kept: splices.length > 0 ? withSplices(change, splices) : undefined, notes };
}

function describeHunk(name: string, hunk: readonly Splice[]): string {
  const span = spanOf(hunk);
  const place = span.start === span.end ? `after old line ${span.start}` : `old ${describeRange(span)}`;
  const firstRow = hunk.flatMap(({ rows }) => rows).find(({ text }) => text.trim());
  return `- ${name}, ${place}${firstRow ? `: the change to ${JSON.stringify(cutLine(firstRow.text, 80))}` : ""}`;
}
