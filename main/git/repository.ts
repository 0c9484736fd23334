import { existsSync } from "node:fs";
import { join, relative, sep } from "node:path";
import type { UncommittedList } from "../protocol/methods/git.ts";
import { repositoryRoot } from "./head.ts";
import { type GitOptions, type GitPlace, git, runGit } from "./run.ts";

/** Git runs at the top of the checkout, and the paths that it takes and gives start there. */
export interface Repository extends GitPlace {
  /** The way from there to the project: empty, or ending in a slash. */
  prefix: string;
  /** This checkout's own git folder. */
  gitFolder: string;
  /** The last commit, or the empty tree before the first. */
  base: string;
  hasCommits: boolean;
}

export async function openRepository(project: GitPlace): Promise<Repository> {
  const cwd = repositoryRoot(project.cwd);
  if (!cwd) throw new Error(`${project.cwd} is not in a git repository.`);
  const place = { ...project, cwd };
  const [gitFolder, head] = await Promise.all([ask(place, ["rev-parse", "--absolute-git-dir"]), headOf(place)]);
  const base = head ?? (await ask(place, ["hash-object", "-t", "tree", "--stdin"]));
  const inside = relative(cwd, project.cwd).replaceAll(sep, "/");
  return { ...place, prefix: inside && `${inside}/`, gitFolder, base, hasCommits: head !== undefined };
}

export async function headOf(place: GitPlace): Promise<string | undefined> {
  const { exitCode, stdout } = await runGit(place, ["rev-parse", "--quiet", "--verify", "HEAD"]);
  return exitCode === 0 ? stdout.toString().trim() : undefined;
}

/** The answer of a command that prints one value. */
export async function ask(place: GitPlace, args: string[], options?: GitOptions): Promise<string> {
  return (await git(place, args, options)).toString().replace(/\n$/, "");
}

/** The fields of a command that was given `-z`. */
export async function fieldsOf(place: GitPlace, args: string[], options?: GitOptions): Promise<string[]> {
  return (await git(place, args, options)).toString().split("\0").slice(0, -1);
}

const OPERATIONS = { merge: "MERGE_HEAD", "cherry-pick": "CHERRY_PICK_HEAD", revert: "REVERT_HEAD" } as const;

export function operationIn({ gitFolder }: Repository): UncommittedList["concluding"] {
  const names = Object.keys(OPERATIONS) as (keyof typeof OPERATIONS)[];
  return names.find((name) => existsSync(join(gitFolder, OPERATIONS[name])));
}
