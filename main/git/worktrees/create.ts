import { constants, existsSync } from "node:fs";
import { cp, mkdir, readFile, writeFile } from "node:fs/promises";
import { dirname, join, relative, resolve } from "node:path";
import { isPresent, type Worktree } from "../../storage/worktrees.ts";
import { isInside, realPath } from "../../system/real-path.ts";
import { type GitPlace, git, runGit } from "../run.ts";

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

/** Follows a repository that was moved whole. `git worktree repair` would also rewrite the user's own worktrees. */
export async function relink(worktree: Worktree, project: string): Promise<Worktree> {
  const repository = resolve(project, relative(worktree.project, worktree.repository));
  if (!existsSync(join(repository, ".git"))) return worktree;
  const moved = (path: string) =>
    isInside(worktree.repository, path) ? join(repository, relative(worktree.repository, path)) : path;
  if (isPresent(worktree)) {
    const link = join(worktree.root, ".git");
    const gitFolder = (await readFile(link, "utf8")).replace("gitdir: ", "").trim();
    await writeFile(link, `gitdir: ${moved(resolve(worktree.root, gitFolder))}\n`);
  }
  const { left } = worktree;
  return {
    ...worktree,
    project,
    repository,
    left: left && { ...left, gitFolder: left.gitFolder && moved(left.gitFolder) },
  };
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
