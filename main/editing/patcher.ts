import { statSync } from "node:fs";
import {
  changeOf,
  changesNothing,
  EMPTY_FILE,
  type FileChange,
  missingFile,
  type OpenFile,
  openFile,
  QuotingRefusal,
  targetOf,
  type Workspace,
} from "./change.ts";
import { MAX_EDIT_BYTES, TOO_LARGE } from "./disk.ts";
import { anchorsOf, type PatchBlock, parsePatch, type Section } from "./patch.ts";
import { describeRange, firstGap, lineRange, type Range, union, widen } from "./ranges.ts";
import { remapFor } from "./remap.ts";
import type { Snapshot } from "./snapshots.ts";
import type { Row, Splice } from "./splices.ts";
import type { TextFile } from "./text-file.ts";
import { showRanges } from "./view.ts";

const STALE_CONTEXT_LINES = 5;

/** Works out what a patch would write, or refuses all of it. */
export async function planPatch(workspace: Workspace, input: string) {
  const { sections, warnings } = parsePatch(input);
  const changes: FileChange[] = [];
  for (const { file, parts } of await groupByFile(workspace, sections)) {
    if (!file.before && parts.some(({ tag }) => tag)) {
      throw await missingFile(workspace, file, `To create it, use write, or the header [${file.name}] with "BOF:".`);
    }
    const blocks = parts.flatMap((section) => placeSection(workspace, file, section, warnings));
    changes.push(await changeOf(file, toSplices(file, blocks)));
  }
  const real = changes.filter((change) => !changesNothing(change));
  if (real.length === 0) throw new Error("The patch changes nothing: those lines already read that way.");
  for (const { name } of changes.filter(changesNothing)) warnings.push(`${name} already read that way.`);
  return { changes: real, warnings };
}

async function groupByFile(workspace: Workspace, sections: Section[]) {
  const groups = new Map<string, { file: OpenFile; parts: Section[] }>();
  for (const section of sections) {
    const { path, name } = targetOf(workspace.project, section.path);
    const stats = statSync(path, { throwIfNoEntry: false, bigint: true });
    const identity = stats && stats.nlink > 1 ? `${stats.dev}:${stats.ino}` : path;
    const group = groups.get(identity) ?? { file: await openFile(workspace, section.path), parts: [] };
    if (group.file.path !== path) throw new Error(`${name} and ${group.file.name} are one file. Use one of the names.`);
    group.file.spellings.push(section.path);
    group.parts.push(section);
    groups.set(identity, group);
  }
  return [...groups.values()];
}

/** The section's blocks, with their numbers moved from the tagged view to the file as it is now. */
function placeSection(
  workspace: Workspace,
  file: OpenFile,
  { tag, blocks }: Section,
  warnings: string[],
): PatchBlock[] {
  const { snapshots } = workspace;
  const { before: live, name } = file;
  if (!tag || !live) return blocks;
  const view = snapshots.resolve(file.path, tag, name);
  const isCurrent = view.hash === live.hash;
  assertShown(name, view, (isCurrent ? live : snapshots.textOf(view))?.lineCount, blocks);
  if (isCurrent) return blocks;

  const remap = remapFor(snapshots, view, live);
  const place = (range: Range, { label }: PatchBlock) => {
    const placed = remap(range);
    if (placed) return placed;
    const around = blocks.flatMap(anchorsOf).map((anchor) => widen(anchor, STALE_CONTEXT_LINES, live.lineCount));
    throw new QuotingRefusal(file, "Changed since it was read", () =>
      [
        `${label}: tag #${tag} is stale. ${name} has changed since, and ${describeRange(range)} cannot be placed for certain.`,
        "Nothing was written. Redo the patch with this tag and these numbers, or read more:",
        showRanges(snapshots, file, live, around, workspace.limits()),
      ].join("\n"),
    );
  };
  warnings.push(
    snapshots.find(file.path, live)
      ? `Tag #${tag} is not the newest of ${name}; its line numbers were carried forward.`
      : `${name} was changed by someone else after #${tag}. Both changes are kept; read it again before editing elsewhere.`,
  );
  return blocks.map((block) => ({
    label: block.label,
    at: typeof block.at === "string" ? block.at : place(block.at, block),
    rows: block.rows.map((row) => (typeof row === "string" ? row : place(row, block))),
  }));
}

function assertShown(name: string, { seen, tag }: Snapshot, lineCount: number | undefined, blocks: PatchBlock[]): void {
  // A line that was shown cut short may be kept or moved by a repeat, but never retyped or dropped.
  const safe = union([...seen.whole, ...blocks.flatMap(({ rows }) => rows.filter((row) => typeof row !== "string"))]);
  for (const block of blocks) {
    for (const range of anchorsOf(block)) {
      if (lineCount !== undefined && range.end > lineCount) {
        throw new Error(`${block.label}: ${name} ends at line ${lineCount}. To append, use "EOF:".`);
      }
      const unseen = firstGap(seen.shown, range);
      if (unseen) {
        const mend = `Read ${name}:${unseen.start + 1}-${range.end} first.`;
        throw new Error(`${block.label}: you were not shown ${describeRange(unseen)} under #${tag}. ${mend}`);
      }
      const cut = firstGap(safe, range);
      if (cut) {
        const line = cut.start + 1;
        const mend = `Keep it with ^${line}, change part of it with replace, or first read ${name}:${line}+1:raw`;
        throw new Error(`${block.label}: you saw only the start of ${describeRange(lineRange(cut.start))}. ${mend}`);
      }
    }
  }
}

function toSplices({ before, name }: OpenFile, blocks: PatchBlock[]): Splice[] {
  const file = before ?? EMPTY_FILE;
  const copies = blocks.flatMap(({ rows }) => rows.filter((row) => typeof row !== "string"));
  const copiedBytes = copies.reduce((sum, { start, end }) => sum + file.slice(start, end).length, 0);
  if (copiedBytes > MAX_EDIT_BYTES) throw new Error(`${name} would be ${TOO_LARGE}.`);

  const edge = { BOF: { start: 0, end: 0 }, EOF: { start: file.lineCount, end: file.lineCount } };
  const placed = blocks
    .map((block) => ({ ...block, range: typeof block.at === "string" ? edge[block.at] : block.at }))
    // In an empty file the two edges are one place, and BOF still has to come first.
    .sort((a, b) => a.range.start - b.range.start || Number(b.at === "BOF") - Number(a.at === "BOF"));
  return placed.map(({ range, rows, label }, index) => {
    const previous = placed[index - 1];
    if (previous && previous.range.end > range.start) {
      throw new Error(`${label} overlaps ${previous.label.toLowerCase()}. Join them into one block.`);
    }
    return {
      ...range,
      rows: rows.flatMap((row): Row[] => (typeof row === "string" ? [{ text: row }] : copiesOf(file, row))),
    };
  });
}

function copiesOf(file: TextFile, { start, end }: Range): Row[] {
  return file.lines(start, end).map((text, offset) => ({ text, copyOf: start + offset }));
}
