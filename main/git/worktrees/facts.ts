import { resolve } from "node:path";
import { ask, fieldsOf } from "../repository.ts";
import { type GitPlace, runGit } from "../run.ts";

/** One of Belay's worktrees, and the checkout that it was made from. */
export interface Checkouts {
  main: GitPlace;
  own: GitPlace;
}

export const LITERAL_PATHS = { GIT_LITERAL_PATHSPECS: "1" };
export const PATHS_FROM_INPUT = ["--pathspec-from-file=-", "--pathspec-file-nul"];

export async function commitOf(place: GitPlace, revision: string): Promise<string | undefined> {
  const { exitCode, stdout } = await runGit(place, ["rev-parse", "--verify", "--quiet", `${revision}^{commit}`]);
  return exitCode === 0 ? stdout.toString().trim() : undefined;
}

export function tipOf(place: GitPlace, branch: string): Promise<string | undefined> {
  return commitOf(place, `refs/heads/${branch}`);
}

export async function isAncestor(place: GitPlace, older: string, newer: string): Promise<boolean> {
  return (await runGit(place, ["merge-base", "--is-ancestor", older, newer])).exitCode === 0;
}

export async function gitPath(place: GitPlace, name: string): Promise<string> {
  return resolve(place.cwd, await ask(place, ["rev-parse", "--git-path", name]));
}

export interface Branch {
  name: string;
  tip: string;
  /** Checked out in the place that was asked. */
  isCurrent: boolean;
  /** The checkout that has it, or "". */
  checkout: string;
}

/** The checked-out one first, then by their last commit. */
export async function localBranches(place: GitPlace): Promise<Branch[]> {
  const format = "--format=%(HEAD)%(objectname) %(refname:lstrip=2) %(worktreepath)%00";
  const listed = await ask(place, ["for-each-ref", "--sort=-committerdate", "--sort=-HEAD", format, "refs/heads"]);
  return [...listed.matchAll(/([* ])(\w+) (\S+) ([^\0]*)\0/g)].map(([, mark, tip = "", name = "", checkout = ""]) => ({
    name,
    tip,
    isCurrent: mark === "*",
    checkout,
  }));
}

/** Staged, modified and untracked paths. A repository inside the checkout ends in a slash. */
export async function uncommittedPaths(place: GitPlace): Promise<string[]> {
  const lines = await fieldsOf(place, ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=all"]);
  return [...new Set(lines.map((line) => line.slice(3)))];
}

/** A folder that is ignored as a whole is one item, and ends in a slash. */
export async function ignoredPaths(place: GitPlace): Promise<string[]> {
  const query = ["status", "--porcelain", "-z", "--no-renames", "--untracked-files=normal", "--ignored=matching"];
  return (await fieldsOf(place, query)).flatMap((line) => (line.startsWith("!! ") ? [line.slice(3)] : []));
}

export function subjectsOf(place: GitPlace, revisions: string[]): Promise<string[]> {
  return fieldsOf(place, ["log", "-z", "--format=%s", ...revisions, "--"]);
}
