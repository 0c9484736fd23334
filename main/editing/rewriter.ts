import { changeOf, EMPTY_FILE, type FileChange, type OpenFile, openFile, type Workspace } from "./change.ts";
import { describeRange, firstGap } from "./ranges.ts";
import { type Row, spliceToEnd } from "./splices.ts";
import type { TextFile } from "./text-file.ts";

/** Gives a file new content, as a change to those lines that differ. */
export async function planRewrite(workspace: Workspace, path: string, content: string): Promise<FileChange> {
  const file = await openFile(workspace, path);
  const before = file.before ?? EMPTY_FILE;
  if (before.lineCount > 0) assertKnown(workspace, file, before);
  const text = before.encoding.bom.length > 0 ? content.replace(/^\uFEFF/, "") : content;
  return changeOf(file, [spliceToEnd(before, 0, rowsOf(text))]);
}

function assertKnown({ snapshots }: Workspace, { path, name }: OpenFile, live: TextFile): void {
  const latest = snapshots.latest(path);
  if (!latest) throw new Error(`${name} exists and you have not read it. Read it before replacing it.`);
  if (latest.hash !== live.hash) {
    throw new Error(`${name} has changed since you read it. Read it again, and keep that change.`);
  }
  const first = firstGap(latest.seen.whole, { start: 0, end: live.lineCount });
  if (!first) return;
  // Up to the end of the last gap, so that one read is enough.
  const last = latest.seen.whole.at(-1);
  const unseen = { start: first.start, end: last?.end === live.lineCount ? last.start : live.lineCount };
  const selector = `${unseen.start + 1}-${unseen.end}${firstGap(latest.seen.shown, unseen) ? "" : ":raw"}`;
  throw new Error(
    `You have not seen all of ${describeRange(unseen)} of ${name}. Read ${name}:${selector} first, or change only a part.`,
  );
}

/** Plain LF text takes on the file's own endings. Text that spells out a CRLF means its endings as they stand. */
function rowsOf(text: string): Row[] {
  const pieces = text.split("\n");
  if (!text.includes("\r\n")) return pieces.map((piece) => ({ text: piece }));
  return pieces.map((piece, index) => {
    if (index === pieces.length - 1) return { text: piece };
    return piece.endsWith("\r") ? { text: piece.slice(0, -1), ending: "\r\n" } : { text: piece, ending: "\n" };
  });
}
