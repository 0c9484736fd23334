import { existsSync } from "node:fs";
import { UsageError } from "../../protocol/errors.ts";
import type { MergePreview } from "../../protocol/methods/worktrees.ts";
import type { Worktree } from "../../storage/worktrees.ts";
import { ask } from "../repository.ts";
import { type GitPlace, git, runGit } from "../run.ts";
import { advance, obstacleTo } from "./advance.ts";
import { markersLeft, trialMerge } from "./conflicts.ts";
import { type Branch, type Checkouts, commitOf, gitPath, isAncestor, localBranches, subjectsOf } from "./facts.ts";
import { changedFiles, hiddenCommit, type Work, withWork } from "./work.ts";

export interface MergeRequest {
  message: string;
  /** Of the preview that the user saw. */
  version: string;
}

export function previewMerge(places: Checkouts, worktree: Worktree): Promise<MergePreview> {
  return withWork(places.own, worktree.copied, async (work) => (await examine(places, worktree, work)).preview);
}

/** Commits what is uncommitted, and moves the target on to a commit that holds it all. Returns what was merged. */
export function mergeBack(places: Checkouts, worktree: Worktree, request: MergeRequest): Promise<MergePreview> {
  return withWork(places.own, worktree.copied, async (work) => {
    const { preview, target } = await examine(places, worktree, work, request.version);
    const { obstacle, conflicts } = preview;
    if (obstacle) throw new UsageError([obstacle.reason, ...obstacle.paths].join("\n"));
    if (conflicts.length > 0) throw new UsageError(`Resolve the conflicts with ${target.name} first.`);
    await afterCommitting(places.own, work, request.message, async (head) => {
      await advance(places.main, target, await joined(places.own, head, target, worktree.branch));
    });
    return preview;
  });
}

/** Brings the conflicts into the worktree's files, where they can be resolved. The main checkout is not touched. */
export function openConflicts(places: Checkouts, worktree: Worktree, request: MergeRequest): Promise<MergePreview> {
  const { own } = places;
  return withWork(own, worktree.copied, async (work) => {
    const { preview, target, hasMarkers } = await examine(places, worktree, work, request.version);
    if (preview.conflicts.length === 0) throw new UsageError("There are no conflicts to resolve.");
    if (hasMarkers) return preview;
    await afterCommitting(own, work, request.message, async () => {});
    const { stderr } = await runGit(own, [
      "merge",
      "--no-ff",
      "--no-commit",
      "--no-autostash",
      `refs/heads/${target.name}`,
    ]);
    if (!(await commitOf(own, "MERGE_HEAD"))) throw new Error(stderr.trim());
    return preview;
  });
}

async function examine({ main, own }: Checkouts, { base }: Worktree, work: Work, expected?: string) {
  const branches = await localBranches(main);
  const target = branches.find(({ name }) => name === base) ?? branches.find(({ isCurrent }) => isCurrent);
  if (!target) throw new UsageError(`The branch ${base} is gone. Check out the branch to merge into, and try again.`);
  const version = [target.name, target.tip, work.head, work.tree].join(" ");
  if (expected !== undefined && expected !== version) {
    throw new UsageError(`The worktree or ${target.name} has changed since the preview. Look again, then merge.`);
  }
  const parents = work.mergeHead ? [work.head, work.mergeHead] : [work.head];
  const merged = await trialMerge(own, await hiddenCommit(own, work.tree, parents), target.tip, target.name);
  const markers = work.mergeHead ? await markersLeft(own, work.tree, parents) : [];
  const files = await changedFiles(own, target.tip, merged.tree);
  const preview: MergePreview = {
    target: target.name,
    commits: await subjectsOf(own, [`${target.tip}..${work.head}`]),
    hasUncommitted: work.hasUncommitted,
    files,
    conflicts: markers.length > 0 ? markers : merged.conflicts,
    resolving: work.mergeHead !== undefined,
    obstacle: (await unfinishedRebase(own)) ?? (await obstacleTo(main, target, files)),
    leftOut: work.leftOut,
    version,
  };
  return { preview, target, hasMarkers: markers.length > 0 };
}

async function unfinishedRebase(own: GitPlace): Promise<MergePreview["obstacle"]> {
  const paths = await Promise.all(
    ["rebase-merge", "rebase-apply", "CHERRY_PICK_HEAD"].map((name) => gitPath(own, name)),
  );
  if (paths.some(existsSync)) return { reason: "Finish the rebase or cherry-pick in the worktree first.", paths: [] };
}

/** A real commit, with the user's hooks and signature. It is taken back if `next` fails. */
async function afterCommitting(own: GitPlace, work: Work, message: string, next: (head: string) => Promise<void>) {
  if (!work.hasUncommitted) return next(work.head);
  if (!message.trim()) throw new UsageError("Write a message for the commit of the uncommitted work.");
  const commit = ["commit", "--quiet", "--cleanup=whitespace", "--file=-"];
  await git(own, commit, { ...work.staged, input: message });
  const head = await ask(own, ["rev-parse", "HEAD"]);
  const settleIndex = () => git(own, ["reset", "--quiet"]);
  try {
    await next(head);
  } catch (error) {
    // Taking back the commit that ends a merge would lose that merge's other parent.
    await (work.mergeHead ? settleIndex() : git(own, ["update-ref", "HEAD", work.head, head]));
    throw error;
  }
  await settleIndex();
}

/** The commit that holds both `head` and the target. */
async function joined(own: GitPlace, head: string, target: Branch, branch: string): Promise<string> {
  if (await isAncestor(own, target.tip, head)) return head;
  if (await isAncestor(own, head, target.tip)) return target.tip;
  const { tree, conflicts } = await trialMerge(own, head, target.tip, target.name);
  if (conflicts.length > 0) throw new UsageError(`A commit hook made changes that conflict with ${target.name}.`);
  const signs = await ask(own, ["config", "--type=bool", "--default=false", "commit.gpgSign"]);
  const options = ["-p", target.tip, "-p", head, "-m", `Merge branch '${branch}'`, ...(signs === "true" ? ["-S"] : [])];
  return ask(own, ["commit-tree", ...options, tree]);
}
