import { messageOf } from "../protocol/errors.ts";
import {
  changeOf,
  type FileChange,
  missingFile,
  type OpenFile,
  openFile,
  QuotingRefusal,
  type Workspace,
} from "./change.ts";
import { MAX_EDIT_BYTES, TOO_LARGE } from "./disk.ts";
import { nearestLines, visibleWhitespace } from "./nearest.ts";
import { lineRange, type Range } from "./ranges.ts";
import { type Splice, spliceToEnd } from "./splices.ts";
import type { TextFile } from "./text-file.ts";
import { showRanges } from "./view.ts";

type ExistingFile = OpenFile & { before: TextFile };

interface Replacement {
  path: string;
  old: string;
  new: string;
  all?: boolean;
}

const LISTED_MATCHES = 20;

/** Matches literally, except that any line ending matches any other: the model never sees them. */
export async function planReplacement(workspace: Workspace, call: Replacement): Promise<FileChange> {
  const old = call.old.replaceAll("\r\n", "\n");
  const fresh = call.new.replaceAll("\r\n", "\n");
  if (old === "") throw new Error("The old text is empty. To create a file, use write.");
  if (old === fresh) throw new Error("The old and the new text are the same.");
  const { before, ...file } = await openFile(workspace, call.path);
  if (!before) throw await missingFile(workspace, file, "To create it, use write.");
  try {
    return await replaceIn(workspace, { ...file, before }, { ...call, old, new: fresh });
  } catch (error) {
    // Even an error that quotes nothing shows that the old text was found.
    throw error instanceof QuotingRefusal ? error : new QuotingRefusal(file, "Refused", () => messageOf(error));
  }
}

async function replaceIn(workspace: Workspace, file: ExistingFile, { old, new: fresh, all }: Replacement) {
  const { before, name } = file;
  const lines = before.lines();
  if (before.endsInNewline) lines.push("");
  const text = lines.join("\n");

  // Without `all`, matches that overlap are just as ambiguous as any others.
  const matches = all ? findAll(text, old, old.length, text.length) : findAll(text, old, 1, LISTED_MATCHES);
  const groups = groupByLines(lines, matches, old.length);
  if (matches.length === 0) throw new QuotingRefusal(file, "Text not found", () => explainMiss(workspace, file, old));
  if (matches.length > 1 && !all) {
    throw new QuotingRefusal(file, "Text is not unique", () => explainRepeats(workspace, file, groups, matches.length));
  }
  if (text.length + matches.length * (fresh.length - old.length) > MAX_EDIT_BYTES) {
    throw new Error(`${name} would be ${TOO_LARGE}.`);
  }

  // Made one by one, between the pauses that `changeOf` takes.
  const splices = groups.values().map(({ start, end }): Splice => {
    const replaced = lines.slice(start, end).join("\n").split(old).join(fresh);
    const rows = replaced.split("\n").map((row) => ({ text: row }));
    return end === lines.length ? spliceToEnd(before, start, rows) : { start, end, rows };
  });
  return changeOf(file, splices);
}

function explainMiss({ snapshots, limits }: Workspace, file: ExistingFile, old: string): string {
  const miss = `The old text is not in ${file.name}. Nothing was written.`;
  const nearest = nearestLines(file.before.lines(), old);
  if (!nearest) return `${miss} No part of it comes close; read the file first.`;
  const [title, ...rows] = showRanges(snapshots, file, file.before, [nearest], limits()).split("\n");
  const legend = "The nearest text, where · is a space and → is a tab (send real ones):";
  return [miss, legend, title, ...rows.map(visibleWhitespace)].join("\n");
}

function explainRepeats({ snapshots, limits }: Workspace, file: ExistingFile, places: Range[], count: number): string {
  const times = count < LISTED_MATCHES ? count : `${count} or more`;
  const firstLines = places.map(({ start }) => lineRange(start));
  return [
    `The old text occurs ${times} times in ${file.name}. Nothing was written. Add neighbouring text, or set all.`,
    showRanges(snapshots, file, file.before, firstLines, limits()),
  ].join("\n");
}

function findAll(text: string, needle: string, step: number, limit: number): number[] {
  const offsets: number[] = [];
  for (let at = text.indexOf(needle); at !== -1 && offsets.length < limit; at = text.indexOf(needle, at + step)) {
    offsets.push(at);
  }
  return offsets;
}

/** The lines that the matches touch. Matches that share a line share a range. */
function groupByLines(lines: readonly string[], matches: readonly number[], length: number): Range[] {
  const groups: Range[] = [];
  let line = 0;
  let lineEnd = lines[0]?.length ?? 0;
  const lineAt = (offset: number) => {
    while (offset > lineEnd) lineEnd += 1 + (lines[++line]?.length ?? 0);
    return line;
  };
  for (const offset of matches) {
    const range = { start: lineAt(offset), end: lineAt(offset + length) + 1 };
    const last = groups.at(-1);
    if (last && range.start < last.end) last.end = range.end;
    else groups.push(range);
  }
  return groups;
}
