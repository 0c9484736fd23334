import { copyFile, mkdtemp, rm, stat, utimes } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ask, fieldsOf } from "../repository.ts";
import { type GitOptions, type GitPlace, git } from "../run.ts";
import { commitOf, gitPath } from "./facts.ts";

/** All that a worktree holds, committed or not. */
export interface Work {
  head: string;
  /** The other parent, while a merge is unfinished there. */
  mergeHead: string | undefined;
  tree: string;
  hasUncommitted: boolean;
  /** Untracked repositories, which a tree cannot hold. */
  leftOut: string[];
  /** Makes a git command use the index that holds `tree`. */
  staged: GitOptions;
}

/** Runs `work` with a copy of the checkout's index, so that the real one stays as it is. */
export async function withSpareIndex<Value>(place: GitPlace, work: (spare: GitOptions) => Promise<Value>) {
  const folder = await mkdtemp(join(tmpdir(), "belay-index-"));
  try {
    const [real, spare] = [await gitPath(place, "index"), join(folder, "index")];
    const { atime, mtime } = await stat(real);
    await copyFile(real, spare);
    // Git rereads the files that are as young as the index. A younger copy would hide their changes.
    await utimes(spare, atime, mtime);
    return await work({ variables: { GIT_INDEX_FILE: spare } });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** `copied` files stay out even where this branch does not ignore them, since they often hold secrets. */
export function withWork<Value>(own: GitPlace, copied: string[], use: (work: Work) => Promise<Value>): Promise<Value> {
  return withSpareIndex(own, async (staged) => {
    const [head, headTree, mergeHead, untracked] = await Promise.all([
      ask(own, ["rev-parse", "HEAD"]),
      ask(own, ["rev-parse", "HEAD^{tree}"]),
      commitOf(own, "MERGE_HEAD"),
      git(own, ["ls-files", "-z", "--others", "--exclude-standard"]),
    ]);
    // Latin-1 carries a name's bytes through unchanged, whatever their encoding.
    const names = untracked.toString("latin1").split("\0").filter(Boolean);
    const text = (name: string) => Buffer.from(name, "latin1").toString();
    const isCopied = (path: string) => copied.some((one) => (one.endsWith("/") ? path.startsWith(one) : path === one));
    const added = names.filter((name) => !name.endsWith("/") && !isCopied(text(name)));
    await git(own, ["add", "--update"], staged);
    const input = Buffer.from(added.map((name) => `${name}\0`).join(""), "latin1");
    await git(own, ["update-index", "--add", "--replace", "-z", "--stdin"], { ...staged, input });
    const tree = await ask(own, ["write-tree"], staged);
    const leftOut = names.filter((name) => name.endsWith("/")).map(text);
    return use({ head, mergeHead, tree, hasUncommitted: tree !== headTree || !!mergeHead, leftOut, staged });
  });
}

/** A commit that no branch shows. It needs no identity of the user's. */
export function hiddenCommit(place: GitPlace, tree: string, parents: string[]): Promise<string> {
  const variables = Object.fromEntries(
    ["AUTHOR", "COMMITTER"].flatMap((role) => [
      [`GIT_${role}_NAME`, "Belay"],
      [`GIT_${role}_EMAIL`, ""],
    ]),
  );
  const parentage = parents.flatMap((parent) => ["-p", parent]);
  return ask(place, ["commit-tree", "--no-gpg-sign", "-m", "A worktree's work", ...parentage, tree], { variables });
}

export async function changedFiles(place: GitPlace, from: string, to: string) {
  const items = await fieldsOf(place, ["diff-tree", "-r", "-z", "--no-renames", "--name-status", from, to]);
  const statusOf = (letter?: string) => (letter === "A" ? "added" : letter === "D" ? "deleted" : "modified");
  return items.flatMap((path, index) => (index % 2 ? [{ path, status: statusOf(items[index - 1]) } as const] : []));
}
