import { decodeFile, readBytes } from "../editing/disk.ts";
import { UTF8 } from "../editing/encoding.ts";
import type { TextFile } from "../editing/text-file.ts";
import type { Target } from "../editing/view.ts";
import { below, type Place, relativeOf, walkOptions } from "./place.ts";
import { type Run, ripgrep } from "./ripgrep.ts";

export interface Query {
  pattern: string;
  signal: AbortSignal;
}

export interface FileMatches extends Target {
  /** Counted from 0. One more than `MAX_HITS` means that there are others. */
  lines: number[];
}

export interface Matches {
  files: FileMatches[];
  notes: string[];
}

export const MAX_HITS = 200;
const MAX_MATCHING_FILES = 10_000;
/** Of one command line. */
const PATHS_AT_ONCE = 100;
/** A byte of 0x80 or more where UTF-8 cannot have it. */
const NOT_UTF8 = String.raw`(?-u)(^|[\x01-\x7f])[\x80-\xc1\xf5-\xff]|[\xc2-\xf4]([\x01-\x09\x0b-\x7f\xc0-\xff]|$)`;

/** Only line numbers are taken from ripgrep. The text comes from the snapshot that the tag stands for. */
function matchOptions({ pattern }: Query): string[] {
  const format = ["--heading", "--with-filename", "--line-number", "--max-columns=1", `--max-count=${MAX_HITS + 1}`];
  return [...format, "--crlf", "--engine=auto", "--regexp", inEitherForm(pattern)];
}

/** Lets "é" also match "e" with a combining accent, as macOS often saves it. Escapes and classes stay as they are. */
function inEitherForm(pattern: string): string {
  return pattern.replace(/\\.|\[[^\]]*\]?|(\P{ASCII})/gsu, (part, letter?: string) =>
    letter && letter !== letter.normalize("NFD") ? `(?:${letter}|${letter.normalize("NFD")})` : part,
  );
}

/** ripgrep prints a path, NUL, a row for each hit, an empty line, and then the next path. */
function eachFile(args: string[], run: Run, take: (printedPath: string, lines: number[]) => boolean) {
  let path: string | undefined;
  return ripgrep(args, run, (piece) => {
    if (path === undefined) {
      path = piece;
      return true;
    }
    const [rows = ""] = piece.split(/\n\r?\n/, 1);
    const lines = Array.from(rows.matchAll(/^\d+(?=:)/gm), ([number]) => Number(number) - 1);
    const wantsMore = take(path, lines);
    path = piece.slice(piece.indexOf("\n", rows.length + 1) + 1);
    return wantsMore;
  });
}

async function linesOf(args: string[], run: Run): Promise<number[]> {
  let found: number[] = [];
  await eachFile(args, run, (_, lines) => {
    found = lines;
    return true;
  });
  return found;
}

/** Matches in the text as the model sees it, whatever the file's encoding and line endings. */
export function matchText(query: Query, file: TextFile): Promise<number[]> {
  const input = `${file.lines().join("\n")}\n`;
  return linesOf([...matchOptions(query), "--text", "-"], { cwd: "/", signal: query.signal, input });
}

export function matchLargeFile(query: Query, path: string): Promise<number[]> {
  return linesOf([...matchOptions(query), "--text", "--", path], { cwd: "/", signal: query.signal });
}

export async function matchFolder(query: Query, folder: Place, withIgnored: boolean): Promise<Matches> {
  const run = { cwd: folder.path, signal: query.signal, mayName: (path: string) => folder.includes(relativeOf(path)) };
  const walk = [...walkOptions(folder.path, withIgnored), "."];
  const found = new Map<string, FileMatches>();
  const take = (printed: string, lines: number[]) => {
    const path = relativeOf(printed);
    if (folder.includes(path)) found.set(path, { ...below(folder, path), lines });
    return found.size < MAX_MATCHING_FILES;
  };
  const problem = await eachFile([...matchOptions(query), ...walk], run, take);

  // ASCII has the same bytes in every code page; other letters have to be sought in each.
  for (const [encoding, paths] of /\P{ASCII}/u.test(query.pattern) ? await legacyFiles(folder, walk, run) : []) {
    while (paths.length > 0) {
      await eachFile([...matchOptions(query), `--encoding=${encoding}`, ...paths.splice(0, PATHS_AT_ONCE)], run, take);
    }
  }
  const isCut = found.size >= MAX_MATCHING_FILES;
  return {
    files: [...found.values()].sort((a, b) => (a.name < b.name ? -1 : 1)),
    notes: [...(problem ? [problem] : []), ...(isCut ? [`Stopped at ${MAX_MATCHING_FILES} matching files`] : [])],
  };
}

/** The text files that are in a legacy code page, by its name. */
async function legacyFiles(folder: Place, walk: string[], run: Run): Promise<Map<string, string[]>> {
  const suspects: string[] = [];
  await ripgrep(["--files-with-matches", "--regexp", NOT_UTF8, ...walk], run, (path) => suspects.push(path) > 0);
  const byEncoding = new Map<string, string[]>();
  for (const printed of suspects.filter((path) => folder.includes(relativeOf(path)))) {
    run.signal.throwIfAborted();
    const encoding = await encodingOf(below(folder, relativeOf(printed))).catch(() => undefined);
    if (!encoding || encoding === UTF8.name) continue;
    if (!byEncoding.get(encoding)?.push(printed)) byEncoding.set(encoding, [printed]);
  }
  return byEncoding;
}

async function encodingOf({ path, name }: Target): Promise<string | undefined> {
  const bytes = readBytes(path, name);
  return bytes && (await decodeFile(bytes, name)).encoding.name;
}
