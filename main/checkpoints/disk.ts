import { closeSync, constants, lstatSync, openSync, readFileSync, readlinkSync, type Stats } from "node:fs";
import { dirname } from "node:path";
import { MAX_EDIT_BYTES } from "../editing/disk.ts";
import { attempt } from "../protocol/errors.ts";
import { ABSENT, type FileState, permissionsOf, unsaved } from "./state.ts";
import type { Store } from "./store.ts";

/** Undefined for whatever cannot be looked at. */
export function look(path: string): Stats | undefined {
  return attempt(() => lstatSync(path, { throwIfNoEntry: false }));
}

/** Whether only real folders lead to the path. Through a link, it would name a file somewhere else. */
function isReachable(path: string): boolean {
  const parent = dirname(path);
  return parent === path || (look(parent)?.isDirectory() === true && isReachable(parent));
}

/** What is at the path now. A file's bytes go into the store. */
export function capture(store: Store, path: string): FileState {
  const stats = isReachable(path) ? look(path) : undefined;
  if (!stats) return ABSENT;
  if (stats.isDirectory()) return { kind: "folder", mode: permissionsOf(stats) };
  if (stats.isSymbolicLink()) return { kind: "link", target: readlinkSync(path) };
  if (!stats.isFile()) return unsaved("special");
  if (stats.size > MAX_EDIT_BYTES) return unsaved("large");
  const bytes = readRegular(path);
  return bytes ? { kind: "file", hash: store.put(bytes), mode: permissionsOf(stats) } : unsaved("unreadable");
}

/** Neither follows a link nor hangs on a pipe that has taken the file's place since it was looked at. */
export function readRegular(path: string): Buffer | undefined {
  let fd: number | undefined;
  try {
    fd = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    return readFileSync(fd);
  } catch {
    return undefined;
  } finally {
    if (fd !== undefined) closeSync(fd);
  }
}

/** When the path last changed. For one that is gone, its folder has to tell. */
export function changeTime(path: string): number {
  return look(path)?.ctimeMs ?? (dirname(path) === path ? 0 : changeTime(dirname(path)));
}
