import { lstatSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join, posix } from "node:path";
import { attempt, messageOf, UsageError } from "../../protocol/errors.ts";
import type { MergePreview } from "../../protocol/methods/worktrees.ts";
import { fieldsOf } from "../repository.ts";
import { type GitPlace, git, runGit } from "../run.ts";
import { type Branch, commitOf, LITERAL_PATHS, localBranches, PATHS_FROM_INPUT, uncommittedPaths } from "./facts.ts";
import { changedFiles, withSpareIndex } from "./work.ts";

type Files = MergePreview["files"];

/** Why the target branch cannot take a change to `files` now. */
export async function obstacleTo(main: GitPlace, target: Branch, files: Files): Promise<MergePreview["obstacle"]> {
  if (!target.checkout) return undefined;
  if (!target.isCurrent) {
    return { reason: `${target.name} is checked out in ${target.checkout}, which Belay leaves alone.`, paths: [] };
  }
  if (await commitOf(main, "MERGE_HEAD")) return { reason: "Finish the merge in your own checkout first.", paths: [] };
  const mine = new Set(await uncommittedPaths(main));
  const isInTheWay = ({ path, status }: Files[number]) =>
    lineOf(path).some((part) => mine.has(part)) || (status === "added" && isFile(main, path));
  const paths = files.filter(isInTheWay).map(({ path }) => path);
  if (paths.length === 0) return undefined;
  return { reason: "Your own checkout has uncommitted work in these files. Commit it or set it aside first.", paths };
}

/** Moves the target forward to `commit`, along with the files of the checkout that has it; or changes nothing. */
export async function advance(main: GitPlace, seen: Branch, commit: string): Promise<void> {
  // Hooks may have run for minutes since the preview, and may have changed more files.
  const target = (await localBranches(main)).find(({ name }) => name === seen.name);
  if (target?.tip !== seen.tip) throw new UsageError(`${seen.name} has moved meanwhile. Look again, then merge.`);
  const files = await changedFiles(main, target.tip, commit);
  const obstacle = await obstacleTo(main, target, files);
  if (obstacle) throw new UsageError([obstacle.reason, ...obstacle.paths].join("\n"));
  // Unlike `update-ref`, this refuses a branch that is being rebased.
  if (!target.isCurrent) return void (await git(main, ["branch", "--force", target.name, commit]));
  try {
    await git(main, [
      "merge",
      "--quiet",
      "--ff-only",
      "--no-squash",
      "--no-autostash",
      "--no-overwrite-ignore",
      commit,
    ]);
  } catch (error) {
    if ((await commitOf(main, "HEAD")) === commit) return;
    await takeBack(main, commit, files);
    throw new Error(`Nothing was merged. ${messageOf(error)}`);
  }
}

/** Git leaves a checkout half-written when one file cannot be. Only files that now are the merge's are put back. */
async function takeBack(main: GitPlace, commit: string, files: Files): Promise<void> {
  const different = await withSpareIndex(main, async (spare) => {
    await git(main, ["read-tree", "--reset", commit], spare);
    await runGit(main, ["update-index", "-q", "--refresh"], spare);
    return new Set(await fieldsOf(main, ["diff-files", "-z", "--name-only"], spare));
  });
  const isWritten = ({ path, status }: Files[number]) =>
    isFile(main, path) ? status !== "deleted" && !different.has(path) : status !== "added";
  const written = files.filter(isWritten);
  const listing = (some: Files) => some.map(({ path }) => `${path}\0`).join("");
  const staged = new Set(await fieldsOf(main, ["diff-index", "--cached", "-z", "--name-only", "HEAD"]));
  const input = listing(written.filter(({ path }) => staged.has(path)));
  if (input) await git(main, ["reset", "--quiet", ...PATHS_FROM_INPUT], { input, variables: LITERAL_PATHS });
  for (const { path, status } of written) if (status === "added") await rm(join(main.cwd, path));
  const earlier = listing(written.filter(({ status }) => status !== "added"));
  await git(main, ["checkout-index", "--force", "-z", "--stdin"], { input: earlier });
}

function isFile({ cwd }: GitPlace, path: string): boolean {
  return attempt(() => !lstatSync(join(cwd, path)).isDirectory()) ?? false;
}

/** The path and the folders above it. */
function lineOf(path: string): string[] {
  return path === "." ? [] : [path, ...lineOf(posix.dirname(path))];
}
