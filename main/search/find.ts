import { isAbsolute, posix } from "node:path";
import { targetOf } from "../editing/change.ts";
import { type Limits, Page } from "../editing/page.ts";
import { listedName, type Reading } from "../editing/reading.ts";
import { count } from "../protocol/text.ts";
import {
  below,
  globMatcher,
  hasWildcards,
  leadsToFolder,
  newFoldersAbove,
  type Place,
  placeOf,
  relativeOf,
  splitGlob,
  walkOptions,
} from "./place.ts";
import { ripgrep } from "./ripgrep.ts";

export interface FindRequest {
  place: Place;
  pattern: string;
  withIgnored: boolean;
  limits: Limits;
  signal: AbortSignal;
}

const MAX_SHOWN = 200;
const MAX_FOUND = 100_000;
const MAX_NAMED_FOLDERS = 10;

/** A pattern that starts outside the folder, as `/etc/*.conf` and `../lib/*` do, brings its own. */
export function locateFind(project: string, path: string, pattern: string): Place & { pattern: string } {
  if (!isAbsolute(pattern) && !/^(\.\.|~)\//.test(pattern)) return { ...placeOf(project, path), pattern };
  const { base, glob } = splitGlob(pattern);
  const folder = targetOf(targetOf(project, path).path, glob ? base : posix.dirname(base));
  return { ...placeOf(project, folder.path), pattern: `./${glob || posix.basename(base)}` };
}

export async function find({ place, pattern, withIgnored, limits, signal }: FindRequest): Promise<Reading> {
  if (!leadsToFolder(place)) throw new Error(`${place.name} is a file. Give a folder as the path.`);
  // Not ripgrep's --glob: what that matches is no longer ignored.
  const matches = matcherFor(pattern.normalize());
  const found: string[] = [];
  const folders = new Set<string>();
  const walk = ["--files", ...walkOptions(place.path, withIgnored), "."];
  const problem = await ripgrep(walk, { cwd: place.path, signal }, (printed) => {
    const path = relativeOf(printed);
    if (!place.includes(path)) return true;
    if (!pattern.endsWith("/") && matches(path.normalize())) found.push(path);
    for (const folder of newFoldersAbove(path, folders)) {
      if (matches(folder.normalize())) found.push(`${folder}/`);
    }
    return found.length < MAX_FOUND;
  });

  const page = new Page({ ...limits, maxColumns: Infinity });
  for (const [index, path] of found.sort().slice(0, MAX_SHOWN).entries()) {
    page.add(index, listedName(below(place, path).name));
  }
  const notes = [
    problem,
    found.length >= MAX_FOUND && `Stopped at ${MAX_FOUND} paths`,
    found.length > page.rows.length && leftOut(place, found.slice(page.rows.length)),
    found.length === 0 && `Skipped: links${withIgnored ? "" : " and ignored files"}`,
  ].flatMap((note) => (note ? `(${note}.)` : []));
  const rows = found.length === 0 ? ["Nothing found."] : page.rows;
  return { text: [...rows, ...notes].join("\n"), detail: count(found.length, "path", "paths") };
}

/** A pattern without wildcards is any part of a name. Names such as `[id].tsx` also match as they stand. */
function matcherFor(pattern: string): (path: string) => boolean {
  const wanted = pattern.replace(/\/$/, "");
  const literal = wanted.replace(/^(\.|\*\*)\//, "").toLowerCase();
  const holdsIt = (path: string) =>
    (literal.includes("/") ? path : posix.basename(path)).toLowerCase().includes(literal);
  if (!hasWildcards(wanted)) return holdsIt;
  const matches = globMatcher(wanted);
  return /[*?]/.test(literal) || !hasWildcards(literal) ? matches : (path) => matches(path) || holdsIt(path);
}

function leftOut(place: Place, paths: string[]): string {
  const byFolder = Map.groupBy(paths, (path) => below(place, path.slice(0, path.indexOf("/") + 1)).name || "./");
  const largest = [...byFolder].sort((a, b) => b[1].length - a[1].length).slice(0, MAX_NAMED_FOLDERS);
  const where = largest.map(([folder, { length }]) => `${length} in ${listedName(folder)}`).join(", ");
  return `Left out ${paths.length} more: ${where}${byFolder.size > largest.length ? ", ..." : ""}. Narrow the pattern or path`;
}
