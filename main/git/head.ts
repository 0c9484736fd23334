import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, join, relative, resolve } from "node:path";
import { realPath } from "../system/real-path.ts";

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

/** The same folder in the checkout that its worktree belongs to. Outside a worktree, the folder itself. */
export function inMainCheckout(folder: string): string {
  const root = repositoryRoot(folder);
  const link = root && smallFile(join(root, ".git"))?.replace("gitdir: ", "");
  if (!root || !link) return folder;
  const own = realPath(root, link);
  // Any folder can hold a `.git` file, so the repository must name this one in return.
  const back = smallFile(join(own, "gitdir"));
  if (basename(dirname(own)) !== "worktrees" || !back || realPath(own, back) !== join(root, ".git")) return folder;
  const common = dirname(dirname(own));
  return join(basename(common) === ".git" ? dirname(common) : common, relative(root, folder));
}

function smallFile(path: string): string | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size < 4096 ? readFileSync(path, "utf8").trim() : undefined;
}
