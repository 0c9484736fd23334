import { readlinkSync, realpathSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, isAbsolute, join, relative, resolve, sep } from "node:path";
import { attempt, codeOf } from "../protocol/errors.ts";

/** Where `path` really leads from `base`, also when its last parts, or the target of a link, do not exist yet. */
export function realPath(base: string, path: string): string {
  const expanded = expandHome(path);
  // Not `resolve`: it would fold `link/..` away before the link has been followed.
  return follow(isAbsolute(expanded) ? expanded : base + sep + expanded, 0);
}

export function expandHome(path: string, home?: string): string {
  return path.replace(/^~(?=\/|$)/, () => home ?? homedir());
}

const MAX_LINKS = 40;

function follow(path: string, links: number): string {
  try {
    return realpathSync.native(path);
  } catch (error) {
    if (codeOf(error) !== "ENOENT" || dirname(path) === path || links > MAX_LINKS) throw error;
  }
  const parent = follow(dirname(path), links);
  const candidate = join(parent, basename(path));
  const target = attempt(() => readlinkSync(candidate));
  if (target === undefined) return resolve(candidate);
  return follow(isAbsolute(target) ? target : parent + sep + target, links + 1);
}

/** Whether `path` is `folder` or lies below it. Both are real paths. */
export function isInside(folder: string, path: string): boolean {
  const steps = relative(folder, path);
  return steps !== ".." && !steps.startsWith(`..${sep}`) && !isAbsolute(steps);
}

/** How a real path is shown: relative inside the project, absolute outside it. */
export function displayPath(project: string, path: string): string {
  return isInside(project, path) ? relative(project, path).replaceAll(sep, "/") || "." : path;
}
