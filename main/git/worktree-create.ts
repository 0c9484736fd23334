import { constants, existsSync } from "node:fs";
import { cp, mkdir } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isInside, realPath } from "../storage/real-path.ts";
import type { Worktree } from "../storage/worktrees.ts";
import { type GitPlace, git, runGit } from "./run.ts";

/** Checks out a new branch at `start`, and copies the chosen files in. After a failure nothing of it is left. */
export async function createWorktree(main: GitPlace, worktree: Worktree, start: string): Promise<void> {
  const { root, branch } = worktree;
  await git(main, ["branch", "--no-track", branch, start]);
  try {
    await checkOut(main, worktree);
  } catch (error) {
    await runGit(main, ["worktree", "remove", "--force", root]);
    await runGit(main, ["branch", "-D", branch]);
    throw error;
  }
}

export async function checkOut(main: GitPlace, worktree: Worktree): Promise<void> {
  await git(main, ["worktree", "add", "--quiet", worktree.root, worktree.branch]);
  for (const path of worktree.copied) await copyIn(worktree, path);
  await mkdir(worktree.folder, { recursive: true });
}

async function copyIn({ repository, root }: Worktree, path: string): Promise<void> {
  const name = path.replace(/\/$/, "");
  const [source, target] = [join(repository, name), join(root, name)];
  if (!existsSync(source)) return;
  // The base branch may track a file of that name, or a link on the way that leads out of the worktree.
  if (existsSync(target) || !isInside(root, realPath(root, name))) return;
  await mkdir(dirname(target), { recursive: true });
  // A relative link inside a folder stays inside it. One that stands alone would dangle.
  const verbatimSymlinks = path.endsWith("/");
  await cp(source, target, {
    recursive: true,
    verbatimSymlinks,
    preserveTimestamps: true,
    mode: constants.COPYFILE_FICLONE,
  });
}
