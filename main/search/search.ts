import { statSync } from "node:fs";
import { isSecretPath } from "../approval/secrets.ts";
import type { Workspace } from "../editing/change.ts";
import { MAX_EDIT_BYTES, TOO_LARGE } from "../editing/disk.ts";
import { GAP, header, type Limits, Page } from "../editing/page.ts";
import { lineRange, union, widen } from "../editing/ranges.ts";
import type { Reading } from "../editing/reading.ts";
import { decodedChunks, streamLines } from "../editing/stream-lines.ts";
import { fillPage } from "../editing/view.ts";
import { messageOf } from "../protocol/errors.ts";
import { count } from "../protocol/text.ts";
import { type FileMatches, MAX_HITS, matchFolder, matchLargeFile, matchText, type Query } from "./matches.ts";
import { below, leadsToFolder, type Place } from "./place.ts";
import { PatternError } from "./ripgrep.ts";

export interface SearchRequest {
  workspace: Workspace;
  /** Belay's data folder. */
  home: string;
  place: Place;
  isArtifact: boolean;
  withIgnored: boolean;
  query: Query;
}

const MAX_BYTES = 16 * 1024;
/** With less room than this, another file is not worth starting. */
const MIN_FILE_BYTES = 1024;
const MAX_SHOWN_FILES = 40;
const MAX_NAMED_FILES = 30;
/** So that one file cannot crowd out the others. */
const HITS_A_FILE = 20;
/** With more hits than this, they come without their neighbours. */
const MAX_HITS_WITH_CONTEXT = 25;
const CONTEXT_LINES = 2;

export async function search(request: SearchRequest): Promise<Reading> {
  try {
    return await searchAsAsked(request);
  } catch (error) {
    if (!(error instanceof PatternError)) throw error;
    const pattern = request.query.pattern.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replaceAll("\n", "\\n");
    const found = await searchAsAsked({ ...request, query: { ...request.query, pattern } });
    return { ...found, text: `(The pattern is not a valid regex, so it was taken as literal text.)\n${found.text}` };
  }
}

async function searchAsAsked(request: SearchRequest): Promise<Reading> {
  const { files, notes } = await (leadsToFolder(request.place) ? inFolder(request) : inFile(request));
  const hits = files.reduce((sum, { lines }) => sum + lines.length, 0);
  const shown = hits === 0 ? [explainMiss(request.query)] : await showFiles(request, files, hits);
  const total = files.some(({ lines }) => lines.length > MAX_HITS)
    ? `${hits}+ matches`
    : count(hits, "match", "matches");
  return {
    text: [...shown, ...notes.map((note) => `(${note}.)`)].join("\n"),
    detail: files.length > 1 ? `${total} in ${files.length} files` : total,
  };
}

function explainMiss({ pattern }: Query): string {
  return /\n|\\n/.test(pattern) ? "No matches. A pattern matches within one line." : "No matches.";
}

async function inFolder({ query, place, home, withIgnored }: SearchRequest) {
  // For a folder that is a secret itself, the user has been asked.
  const showsSecrets = isSecretPath(place.path, home);
  const includes = (path: string) =>
    place.includes(path) && (showsSecrets || !isSecretPath(below(place, path).path, home));
  const { files, notes } = await matchFolder(query, { ...place, includes }, withIgnored);
  // The same words whatever matched: naming a secret file only when it matches would give away its text.
  const skipped = `Skipped unless named: links, ${withIgnored ? "" : "ignored files, "}files that may hold secrets`;
  return { files, notes: [...notes, skipped] };
}

async function inFile(request: SearchRequest) {
  const { query, place } = request;
  const file = await loadEditable(request, place);
  const lines = await (file ? matchText(query, file) : matchLargeFile(query, place.path));
  return { files: [{ ...place, lines }], notes: [] };
}

async function loadEditable({ workspace, isArtifact }: SearchRequest, { path, name }: Place | FileMatches) {
  return isArtifact || statSync(path).size > MAX_EDIT_BYTES ? undefined : workspace.snapshots.load(path, name);
}

async function showFiles(request: SearchRequest, files: FileMatches[], hits: number): Promise<string[]> {
  const limits = request.workspace.limits();
  const context = hits > MAX_HITS_WITH_CONTEXT ? 0 : CONTEXT_LINES;
  const maxHits = Math.max(HITS_A_FILE, Math.floor(MAX_HITS / files.length));
  let maxBytes = Math.min(MAX_BYTES, Math.ceil(limits.maxBytes / 2));
  const shown: string[] = [];
  for (const file of files.slice(0, MAX_SHOWN_FILES)) {
    if (maxBytes < MIN_FILE_BYTES && shown.length > 0) break;
    const text = await showFile(request, file, { ...limits, maxBytes, maxHits, context }).catch((error) => {
      request.query.signal.throwIfAborted();
      return `(${file.name} matches, but cannot be shown: ${messageOf(error)})`;
    });
    maxBytes -= Buffer.byteLength(text);
    shown.push(text);
  }
  return [...shown, ...leftOut(files.slice(shown.length))];
}

async function showFile(
  request: SearchRequest,
  matches: FileMatches,
  room: Limits & { maxHits: number; context: number },
): Promise<string> {
  const { workspace, query, isArtifact } = request;
  const { path, name } = matches;
  const file = await loadEditable(request, matches);
  // To ripgrep, a file whose lines end in CR alone is one line.
  const lines = file?.ending(0) === "\r" ? await matchText(query, file) : matches.lines;
  const wanted = lines.slice(0, room.maxHits);
  const ranges = union(wanted.map((line) => widen(lineRange(line), room.context, Number.POSITIVE_INFINITY)));
  const page = new Page(room, (index) => (lines.includes(index) ? "*" : " "));
  if (file) fillPage(page, file, ranges);
  else await streamLines(page, decodedChunks(path, name, query.signal), ranges);

  const untagged = isArtifact ? `(${name})` : `(${name}: ${TOO_LARGE})`;
  const title = file ? header(name, workspace.snapshots.record(path, file, page.seen).tag) : untagged;
  const rest = lines.slice(wanted.filter((line) => line < (page.stoppedAt ?? Number.POSITIVE_INFINITY)).length);
  const amount = `${rest.length}${lines.length > MAX_HITS ? "+" : ""}`;
  const more = rest[0] === undefined ? [] : [`(${amount} more in this file, from line ${rest[0] + 1}.)`];
  const rows = page.rows.filter((row) => room.context > 0 || row !== GAP);
  return [title, ...rows, ...more].join("\n");
}

function leftOut(files: FileMatches[]): string[] {
  if (files.length === 0) return [];
  const named = files.slice(0, MAX_NAMED_FILES).map(({ name }) => name);
  const list = [...named, ...(files.length > named.length ? ["..."] : [])].join(", ");
  return [`(Left out: matches in ${count(files.length, "more file", "more files")}: ${list}. Narrow the search.)`];
}
