import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { differences, entryOf, indexLine, isRegular, isSameEntry, type TreeEntry } from "./entries.ts";
import { ask, fieldsOf, type Repository } from "./repository.ts";
import { git, runGit } from "./run.ts";

const LOCK_TRIES = 20;
const LOCK_PAUSE_MS = 150;

/**
 * Brings the user's index up to a commit that was made beside it; left behind, it would stage that commit's reversal.
 * What they had staged stays staged. Returns what they need to be told.
 */
export async function catchUpIndex(repository: Repository, commit: string, scratch: string): Promise<string[]> {
  const committed = await differences(repository, "diff-tree", ["-r", "--no-renames", repository.base, commit]);
  const { staged, conflicted } = await readIndex(repository);
  const notes: string[] = [];
  let input = "";
  const write = (path: string, entry: TreeEntry | undefined) => {
    // Removing a path first also ends its conflict.
    input += indexLine(repository, path, undefined) + (entry ? indexLine(repository, path, entry) : "");
  };
  for (const { path, before, after } of committed) {
    const own = staged.get(path);
    if (conflicted.delete(path) || isSameEntry(own, before)) write(path, after);
    else if (!isSameEntry(own, after)) {
      const both = await combined(repository, [before, own, after], scratch);
      if (both) write(path, both);
      else notes.push(`The version of ${path} that you had staged differs from the commit, and is still staged.`);
    }
  }
  for (const path of conflicted) {
    const [mode, , id] = (await ask(repository, ["ls-tree", commit, "--", `:(literal)${path}`])).split(/\s/);
    write(path, entryOf(mode, id));
  }
  for (let tries = 1; ; tries++) {
    const { exitCode, stderr } = await runGit(repository, ["update-index", "-z", "--index-info"], { input });
    if (exitCode === 0) break;
    if (tries === LOCK_TRIES)
      return [`Git's index was not brought up to date. Run git reset on these files. ${stderr}`];
    await sleep(LOCK_PAUSE_MS);
  }
  // Without their times on record, git's plumbing would take the files for changed.
  await runGit(repository, ["update-index", "-q", "--ignore-submodules", "--refresh"]);
  return notes;
}

async function readIndex(repository: Repository) {
  const staged = new Map<string, TreeEntry | undefined>();
  const conflicted = new Set<string>();
  for (const record of await fieldsOf(repository, ["ls-files", "--stage", "-z"])) {
    const [, mode, id, stage, path = ""] = /^(\d+) (\w+) (\d)\t(.*)$/s.exec(record) ?? [];
    if (stage === "0") staged.set(path, entryOf(mode, id));
    else conflicted.add(path);
  }
  // `git add -N` leaves an empty entry that stages nothing.
  const intended = await differences(repository, "diff-files", ["--diff-filter=A", "--ignore-submodules"]);
  for (const { path } of intended) staged.delete(path);
  return { staged, conflicted };
}

type Sides = [old: TreeEntry | undefined, staged: TreeEntry | undefined, committed: TreeEntry | undefined];

/** The committed version with the user's staged changes in it, unless the two disagree. */
async function combined(repository: Repository, sides: Sides, scratch: string): Promise<TreeEntry | undefined> {
  const [before, staged, committed] = sides;
  if (!isRegular(staged) || !isRegular(committed)) return undefined;
  const store = (input: Buffer | string) => ask(repository, ["hash-object", "-w", "--stdin"], { input });
  const old = isRegular(before) ? before.id : await store("");
  const mode = !before || staged.mode === before.mode ? committed.mode : staged.mode;
  const [toStaged, onwards, direct] = await Promise.all([
    distance(repository, old, staged.id),
    distance(repository, staged.id, committed.id),
    distance(repository, old, committed.id),
  ]);
  // No detour: every staged line went into the commit. A merge would call lines added next to them a conflict.
  if (toStaged + onwards === direct) return { mode, id: committed.id };

  const files = await Promise.all(
    [staged.id, old, committed.id].map(async (id, side) => {
      const path = join(scratch, `side-${side}`);
      writeFileSync(path, await git(repository, ["cat-file", "blob", id]));
      return path;
    }),
  );
  const { exitCode, stdout } = await runGit(repository, ["merge-file", "--stdout", ...files]);
  return exitCode === 0 ? { mode, id: await store(stdout) } : undefined;
}

/** In lines added and removed. Not a number for binary files. */
async function distance(repository: Repository, from: string, to: string): Promise<number> {
  const [added, removed = 0] = (await ask(repository, ["diff", "--numstat", "--minimal", from, to])).split("\t");
  return Number(added) + Number(removed);
}
