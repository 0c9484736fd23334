import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { FileWrite } from "../editing/journal.ts";
import type { ChangeSource } from "../protocol/methods/changes.ts";
import { displayPath } from "../system/real-path.ts";
import { look } from "./disk.ts";
import { ABSENT, type Change, type FileState, permissionsOf } from "./state.ts";
import type { Store } from "./store.ts";

/** What a file tool is about to change. The bytes of both sides go into the store. */
export function changesOf(store: Store, project: string, writes: readonly FileWrite[], source: ChangeSource): Change[] {
  const nameOf = (path: string) => displayPath(project, path);
  const folders = [...new Set(writes.flatMap(({ path }) => missingFolders(dirname(path))))];
  return [
    ...folders.map(
      (path): Change => ({ path: nameOf(path), before: ABSENT, after: { kind: "folder", mode: 0o755 }, source }),
    ),
    ...writes.map(({ path, before, after }) => {
      const mode = permissionsOf(look(path) ?? { mode: 0o644 });
      const saved = (bytes: Buffer): FileState => ({ kind: "file", hash: store.put(bytes), mode });
      return { path: nameOf(path), before: before ? saved(before) : ABSENT, after: saved(after), source };
    }),
  ];
}

/** The mode of a new file or folder is known only once it is there. */
export function asWritten(project: string, change: Change): Change {
  const stats = look(resolve(project, change.path));
  return stats && "mode" in change.after
    ? { ...change, after: { ...change.after, mode: permissionsOf(stats) } }
    : change;
}

function missingFolders(folder: string): string[] {
  return existsSync(folder) || dirname(folder) === folder ? [] : [...missingFolders(dirname(folder)), folder];
}
