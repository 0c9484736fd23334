import { lstatSync, readlinkSync } from "node:fs";
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { count } from "../protocol/text.ts";
import { missingFile, type Workspace } from "./change.ts";
import { MAX_EDIT_BYTES, modeOf, statFile, TOO_LARGE } from "./disk.ts";
import { UTF8 } from "./encoding.ts";
import { header, type Limits, Page, UNMARKED } from "./page.ts";
import { firstGap, type Range } from "./ranges.ts";
import { decodedChunks, streamLines } from "./stream-lines.ts";
import type { TextFile } from "./text-file.ts";
import { fillPage, type Target } from "./view.ts";

export interface ReadRequest extends Target {
  ranges: Range[];
  raw: boolean;
  limits: Limits;
  /** Lines given for a range without an end. */
  defaultLimit: number;
  signal: AbortSignal;
}

export interface Reading {
  text: string;
  /** For the window, such as "40 lines". */
  detail: string;
}

export async function readText(request: ReadRequest, workspace: Workspace): Promise<Reading> {
  const { snapshots } = workspace;
  const { path, name } = request;
  if ((statFile(path, name)?.size ?? 0) > MAX_EDIT_BYTES) return readStreamed(request, `${name}: ${TOO_LARGE}`);
  const file = await snapshots.load(path, name);
  if (!file) throw await missingFile(workspace, request);
  const page = pageFor(request);
  fillPage(page, file, boundedRanges(request));
  const notes = pagingNotes(request, page, file.lineCount);
  const { tag } = snapshots.record(path, file, page.seen);
  return reading(request, header(name, tag), page, request.raw ? notes : [...notes, ...formatNotes(file, page)]);
}

/** For what cannot be edited, and so needs no tag: artifacts and very large files. */
export async function readStreamed(request: ReadRequest, title = request.name): Promise<Reading> {
  const page = pageFor(request);
  const chunks = decodedChunks(request.path, request.name, request.signal);
  const lineCount = await streamLines(page, chunks, boundedRanges(request));
  return reading(request, `(${title})`, page, pagingNotes(request, page, lineCount));
}

/** A line an entry, so that selectors page through a folder as through a file. */
export async function readFolder(request: ReadRequest): Promise<Reading> {
  const names = (await readdir(request.path)).sort();
  const page = new Page(request.limits);
  for (const { start, end } of boundedRanges(request)) {
    names.slice(start, end).every((name, offset) => page.add(start + offset, describeEntry(request.path, name)));
  }
  const notes = pagingNotes(request, page, names.length);
  const detail = count(names.length, "entry", "entries");
  return { text: [`${request.name}/ (mode, bytes, name)`, ...page.rows, ...notes].join("\n"), detail };
}

/** A name that stays on one line of a list. */
export function listedName(name: string): string {
  return /[\r\n]/.test(name) ? JSON.stringify(name) : name;
}

function describeEntry(folder: string, name: string): string {
  const path = join(folder, name);
  const stats = lstatSync(path, { throwIfNoEntry: false });
  const shown = listedName(name);
  if (!stats) return `? ? ${shown}`;
  if (stats.isSymbolicLink()) return `link - ${shown} -> ${readlinkSync(path)}`;
  return stats.isDirectory() ? `${modeOf(stats)} - ${shown}/` : `${modeOf(stats)} ${stats.size} ${shown}`;
}

export function isImagePath(path: string): boolean {
  return /\.(png|jpe?g|gif|webp)$/i.test(path);
}

/** Undefined when the content is no image of a kind that models take, whatever the name says. */
export async function readImage({ path, name }: Target) {
  const size = statFile(path, name)?.size;
  if (size === undefined) return undefined;
  const { checkImage, refuseHeavyImage } = await import("../output/picture.ts");
  refuseHeavyImage(size, name);
  return checkImage(await readFile(path), name);
}

function pageFor({ limits, raw }: ReadRequest): Page {
  return raw ? new Page({ ...limits, maxColumns: Infinity }) : new Page(limits, UNMARKED);
}

function boundedRanges({ ranges, raw, defaultLimit }: ReadRequest): Range[] {
  return ranges.map(({ start, end }) => ({ start, end: raw || Number.isFinite(end) ? end : start + defaultLimit }));
}

function reading({ raw }: ReadRequest, title: string, page: Page, notes: string[]): Reading {
  const lines = page.seen.shown.reduce((sum, { start, end }) => sum + end - start, 0);
  return { text: [...(raw ? [] : [title]), ...page.rows, ...notes].join("\n"), detail: count(lines, "line", "lines") };
}

/** What was left out, and how to get it. */
function pagingNotes({ name, ranges, raw }: ReadRequest, page: Page, lineCount: number | undefined): string[] {
  if (lineCount === 0) return ["(Empty.)"];
  if (page.rows.length === 0) throw new Error(`${name} ends at line ${lineCount}.`);
  const notes: string[] = [];
  const [cut] = page.cut;
  if (cut !== undefined) {
    const mend = raw ? "Use a command to see the rest" : `To see one whole, read ${name}:${cut + 1}+1:raw`;
    notes.push(`(Cut short at "…": ${count(page.cut.length, "long line", "long lines")}. ${mend})`);
  }
  const rest = ranges
    .map((range) => firstGap(page.seen.shown, range))
    .filter((gap) => gap !== undefined)
    .filter((gap) => gap.start < (lineCount ?? Number.POSITIVE_INFINITY))
    .map(({ start, end }) => `${start + 1}-${Number.isFinite(end) ? end : ""}`);
  if (rest.length > 0) {
    const total = lineCount === undefined ? "" : `${lineCount} lines in all. `;
    notes.push(`(${total}For more, read ${name}:${rest.join(",")}${raw ? ":raw" : ""})`);
  }
  return notes;
}

function formatNotes(file: TextFile, page: Page): string[] {
  const notes = file.encoding.name === UTF8.name ? [] : [`(Read as ${file.encoding.name}; edits keep the encoding.)`];
  const showsEnd = page.seen.shown.at(-1)?.end === file.lineCount;
  return showsEnd && !file.endsInNewline ? [...notes, "(No newline at the end.)"] : notes;
}
