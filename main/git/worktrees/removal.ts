import { existsSync } from "node:fs";
import { cp, lstat, mkdir, readFile, rename, rm, writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { UsageError } from "../../protocol/errors.ts";
import type { AtRisk } from "../../protocol/methods/worktrees.ts";
import { hasCopy, type Worktree, type WorktreeStore } from "../../storage/worktrees.ts";
import { ask, fieldsOf } from "../repository.ts";
import { type GitPlace, git, runGit } from "../run.ts";
import { checkOut } from "./create.ts";
import {
  type Checkouts,
  commitOf,
  ignoredPaths,
  isAncestor,
  localBranches,
  subjectsOf,
  tipOf,
  uncommittedPaths,
} from "./facts.ts";
import { hiddenCommit } from "./work.ts";

const REBUILDABLE = /(^|\/)(node_modules|\.?venv|__pycache__|\.(next|turbo|gradle|tox|(mypy|pytest|ruff)_cache))\/$/;
const MOST_COMPARED_BYTES = 1024 * 1024;

export async function atRisk({ own }: Checkouts, worktree: Worktree): Promise<AtRisk> {
  const base = await tipOf(own, worktree.base);
  const [uncommitted, unwatched, allIgnored, commits] = await Promise.all([
    uncommittedPaths(own),
    unwatchedPaths(own),
    ignoredPaths(own),
    subjectsOf(own, ["HEAD", "--not", ...(base ? [base] : [`--exclude=${worktree.branch}`, "--branches"])]),
  ]);
  const rebuildable = allIgnored.filter((path) => isRebuildable(worktree.root, path));
  const ignored: string[] = [];
  for (const path of allIgnored) {
    if (!rebuildable.includes(path) && !(await isUnchangedCopy(worktree, path))) ignored.push(path);
  }
  return { uncommitted: [...new Set([...uncommitted, ...unwatched])], ignored, commits, rebuildable };
}

/** Keeps a copy when anything is at risk. */
export async function removeWorktree(places: Checkouts, store: WorktreeStore, worktree: Worktree): Promise<void> {
  const { main, own } = places;
  const { name, root, branch, copyPath } = worktree;
  const gitFolder = await ask(own, ["rev-parse", "--absolute-git-dir"]);
  if (basename(dirname(gitFolder)) !== "worktrees") throw new UsageError(`${root} is no longer a git worktree.`);
  if (existsSync(join(gitFolder, "locked"))) throw new UsageError(`Unlock ${root} with \`git worktree unlock\` first.`);
  const { rebuildable, ...precious } = await atRisk(places, worktree);
  const head = await ask(own, ["rev-parse", "HEAD"]);
  if (Object.values(precious).every((items) => items.length === 0)) {
    await store.save(name, { ...worktree, left: { head } });
    // Without --force, git looks once more for work that has come since.
    await git(main, ["worktree", "remove", root]);
    const tip = await tipOf(main, branch);
    if (tip && (await isAncestor(main, tip, head))) await runGit(main, ["branch", "-D", branch]);
    return;
  }
  await git(main, ["update-ref", keeperOf(worktree), await keeperCommit(own, head)]);
  await store.save(name, { ...worktree, left: { head, gitFolder } });
  await mkdir(copyPath, { recursive: true, mode: 0o700 });
  await cp(gitFolder, join(copyPath, "git"), { recursive: true, preserveTimestamps: true });
  // One step, so the files are whole in the one place or the other whenever Belay is killed.
  await rename(root, join(copyPath, "files"));
  await rm(gitFolder, { recursive: true });
  for (const path of rebuildable) await rm(join(copyPath, "files", path), { recursive: true, force: true });
}

/** Brings back the kept copy; without one, checks the branch out afresh. */
export async function restoreWorktree(main: GitPlace, worktree: Worktree): Promise<void> {
  const { root, branch, base, left, copyPath } = worktree;
  if (existsSync(root)) throw new UsageError(`Something else is at ${root} now. Move it away, then restore.`);
  if (!hasCopy(worktree) || !left?.gitFolder) {
    if (!(await tipOf(main, branch))) await git(main, ["branch", "--no-track", branch, left?.head ?? base]);
    // A folder that was deleted by hand is still on git's list. Pruning would drop other people's too.
    await runGit(main, ["worktree", "remove", root]);
    return checkOut(main, worktree);
  }
  const onBranch = /^ref: refs\/heads\/(.+)/.exec(await readFile(join(copyPath, "git/HEAD"), "utf8"))?.[1];
  const now = (await localBranches(main)).find(({ name }) => name === onBranch);
  if (onBranch && !now) await git(main, ["branch", "--no-track", onBranch, left.head]);
  await cp(join(copyPath, "git"), left.gitFolder, { recursive: true, preserveTimestamps: true });
  // The files belong to the commit that they were left at, not to where the branch has gone since.
  const hasGone = now && (now.tip !== left.head || (now.checkout && basename(now.checkout) !== worktree.name));
  if (hasGone) await writeFile(join(left.gitFolder, "HEAD"), `${left.head}\n`);
  await rename(join(copyPath, "files"), root);
  await discardCopy(main, worktree);
}

export async function discardCopy(main: GitPlace, worktree: Worktree): Promise<void> {
  await rm(worktree.copyPath, { recursive: true, force: true });
  if (existsSync(main.cwd)) await runGit(main, ["update-ref", "-d", keeperOf(worktree)]);
}

function keeperOf({ name }: Worktree): string {
  return `refs/belay/removed/${name}`;
}

/** Keeps `git gc` off the commits, and off what was staged. An index with conflicts has no tree, but has parents. */
async function keeperCommit(own: GitPlace, head: string): Promise<string> {
  const staged = (await runGit(own, ["write-tree"])).stdout.toString().trim();
  const mergeHead = await commitOf(own, "MERGE_HEAD");
  return hiddenCommit(own, staged || `${head}^{tree}`, mergeHead ? [head, mergeHead] : [head]);
}

/** Files that git was told not to look at, and submodules, whose commits may exist nowhere else. */
async function unwatchedPaths(own: GitPlace): Promise<string[]> {
  const entries = await fieldsOf(own, ["ls-files", "-z", "-v", "--stage"]);
  return entries.flatMap((entry) => {
    const path = entry.slice(entry.indexOf("\t") + 1);
    if (entry.startsWith("160000", 2)) return existsSync(join(own.cwd, path, ".git")) ? [`${path}/`] : [];
    return /^[a-zS]/.test(entry) && existsSync(join(own.cwd, path)) ? [path] : [];
  });
}

function isRebuildable(root: string, path: string): boolean {
  return REBUILDABLE.test(path) || (path.endsWith("/") && existsSync(join(root, path, "CACHEDIR.TAG")));
}

async function isUnchangedCopy({ root, repository, copied }: Worktree, path: string): Promise<boolean> {
  if (!copied.includes(path)) return false;
  const [own, original] = await Promise.all([root, repository].map((top) => smallFile(join(top, path))));
  return own !== undefined && original !== undefined && own.equals(original);
}

async function smallFile(path: string): Promise<Buffer | undefined> {
  const stats = await lstat(path).catch(() => undefined);
  return stats?.isFile() && stats.size <= MOST_COMPARED_BYTES ? readFile(path) : undefined;
}
