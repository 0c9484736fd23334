import { existsSync, readFileSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";

/** The top folder of the repository that holds `folder`. */
export function repositoryRoot(folder: string): string | undefined {
  if (existsSync(join(folder, ".git"))) return folder;
  return dirname(folder) === folder ? undefined : repositoryRoot(dirname(folder));
}

/** The branch, or a short hash when detached. Read from the files, so that opening a folder runs nothing. */
export function currentBranch(folder: string): string | null {
  const root = repositoryRoot(folder);
  if (!root) return null;
  const link = smallFile(join(root, ".git"))?.replace("gitdir: ", "");
  const head = smallFile(join(resolve(root, link ?? ".git"), "HEAD")) ?? "";
  return /^ref: refs\/heads\/(.+)$/.exec(head)?.[1] ?? /^[0-9a-f]{7}/.exec(head)?.[0] ?? null;
}

function smallFile(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size < 4096 ? readFileSync(path, "utf8").trim() : undefined;
}
