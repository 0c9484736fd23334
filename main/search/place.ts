import { existsSync } from "node:fs";
import { join, posix } from "node:path";
import picomatch from "picomatch";
import { targetOf } from "../editing/change.ts";
import { statFile } from "../editing/disk.ts";
import type { Target } from "../editing/view.ts";
import { repositoryRoot } from "../git/head.ts";
import { isFolder } from "../system/files.ts";
import { realPath } from "../system/real-path.ts";

/** The file or folder that a search or a find starts from. */
export interface Place extends Target {
  /** Whether a path below the folder is wanted. */
  includes(relativePath: string): boolean;
}

/** A glob is matched by backtracking, whose cost grows with the power of its stars. */
const MAX_STARS_IN_A_NAME = 4;

/** The folders that come before the first wildcard, and the rest. */
export function splitGlob(pattern: string): { base: string; glob: string } {
  return picomatch.scan(pattern, { unescape: true, nonegate: true });
}

export function hasWildcards(pattern: string): boolean {
  return splitGlob(pattern).glob !== "";
}

/** As in .gitignore, a glob without a slash matches names at any depth. */
export function globMatcher(glob: string): (relativePath: string) => boolean {
  if (glob.split(/[/,]/).some((name) => (name.match(/\*+/g)?.length ?? 0) > MAX_STARS_IN_A_NAME)) {
    throw new Error(`A name in a glob can have ${MAX_STARS_IN_A_NAME} stars at most.`);
  }
  const matches = picomatch(glob, { dot: true, basename: !glob.includes("/"), nonegate: true });
  return (path) => matches(path);
}

/** `spelling` may end in a glob, unless something really has that name. */
export function placeOf(project: string, spelling: string): Place {
  const { base, glob } = splitGlob(spelling);
  if (!glob || existsSync(realPath(project, spelling))) return { ...targetOf(project, spelling), includes: () => true };
  return { ...targetOf(project, base), includes: globMatcher(base ? `./${glob}` : glob) };
}

/** False for a regular file. Anything else is refused. */
export function leadsToFolder({ path, name }: Target): boolean {
  if (isFolder(path)) return true;
  if (!statFile(path, name)) throw new Error(`${name} does not exist.`);
  return false;
}

/** How ripgrep walks a folder. It follows no link, so it cannot leave the folder that was approved. */
export function walkOptions(folder: string, withIgnored: boolean): string[] {
  const always = ["--hidden", "--glob=!.git"];
  if (withIgnored) return [...always, "--no-ignore"];
  // Inside a repository this option would also bring in the .gitignore files above its root.
  return repositoryRoot(folder) ? always : [...always, "--no-require-git"];
}

export function below(folder: Target, relativePath: string): Target {
  const prefix = folder.name === "." ? "" : folder.name.replace(/\/?$/, "/");
  return { path: join(folder.path, relativePath), name: prefix + relativePath };
}

/** Of a path that ripgrep printed for a walk of ".". */
export function relativeOf(printed: string): string {
  return printed.slice("./".length);
}

/** The folders above a walked path that are not yet in `seen`, which gains them. */
export function* newFoldersAbove(path: string, seen: Set<string>): Generator<string> {
  for (let folder = posix.dirname(path); folder !== "." && !seen.has(folder); folder = posix.dirname(folder)) {
    seen.add(folder);
    yield folder;
  }
}
