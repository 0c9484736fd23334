import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { diffBytes, withoutHunks } from "../checkpoints/bytes-diff.ts";
import type { CommitPick } from "../protocol/methods/git.ts";
import { indexLine, isRegular, type TreeEntry } from "./entries.ts";
import { ask, fieldsOf, operationIn, type Repository } from "./repository.ts";
import { git } from "./run.ts";
import { byPath, type Change, listChanges, shownChange } from "./uncommitted.ts";
import { versionsOf } from "./versions.ts";

/** Puts the picks into an index of their own, at `index`. The user's index is only read. */
export async function stagePicks(repository: Repository, picks: CommitPick[], index: string): Promise<void> {
  const operation = operationIn(repository);
  if (picks.length === 0 && !operation) throw new Error("Pick something to commit.");
  if (operation && picks.some(({ part }) => Array.isArray(part))) {
    throw new Error(`This commit concludes a ${operation}, so it takes whole files only.`);
  }
  const picked = await changesFor(repository, picks);
  await assertSettled(
    repository,
    picked.flatMap(({ change, part }) => (part === "all" ? change.path : [])),
  );
  const inOwnIndex = (args: string[], input?: string) =>
    git(repository, args, { input, variables: { GIT_INDEX_FILE: index } });

  // A copy knows which files are unchanged or sparse. Its time tells git which of those facts to doubt.
  const usersIndex = join(repository.gitFolder, "index");
  if (existsSync(usersIndex)) cpSync(usersIndex, index, { preserveTimestamps: true });
  // A merge commit without all that the merge staged would silently drop the other branch's work.
  if (!operation) await inOwnIndex(["read-tree", "--reset", repository.base]);

  let entries = "";
  let wholeFiles = "";
  for (const { change, part } of picked) {
    if (change.from !== undefined) entries += indexLine(repository, change.from, undefined);
    const entry = await entryFor(repository, change, part);
    if (entry === "working") wholeFiles += `${change.path}\0`;
    else entries += indexLine(repository, change.path, entry);
  }
  await inOwnIndex(["update-index", "-z", "--index-info"], entries);
  await inOwnIndex(["update-index", "--add", "--replace", "-z", "--stdin"], wholeFiles);
  // Git has read the files itself, and must have found what the user saw.
  await changesFor(repository, picks);
}

/** As with git itself, no commit is made past a conflict, such as one that a rebase or a stash has left. */
async function assertSettled(repository: Repository, pickedWhole: string[]): Promise<void> {
  const picked = new Set(pickedWhole);
  const unmerged = await fieldsOf(repository, ["ls-files", "--unmerged", "-z"]);
  const left = unmerged.map((record) => record.slice(record.indexOf("\t") + 1)).find((path) => !picked.has(path));
  if (left) throw new Error(`${left} is in conflict. Settle it, then pick the whole file.`);
}

async function changesFor(repository: Repository, picks: CommitPick[]) {
  const changes = byPath((await listChanges(repository)).changes);
  return picks.map(({ path, version, part }) => {
    const change = shownChange(changes, path, version);
    if (change.file.uncommittable) throw new Error(`${path} is ${change.file.unsaved}. Commit it with git.`);
    if (part === "staged" && !change.file.staged) throw new Error(`Nothing of ${path} is staged any more.`);
    return { change, part };
  });
}

async function entryFor(
  repository: Repository,
  change: Change,
  part: CommitPick["part"],
): Promise<TreeEntry | "working" | undefined> {
  const { path, before, after, file, inIndex } = change;
  // Where git ignores the modes on disk, the index alone knows that a file is executable.
  if (part === "staged" || (part === "all" && file.staged === "all")) return inIndex;
  if (!after) return undefined;
  if (part === "all" || !isRegular(before) || !isRegular(after)) return "working";
  const { committed, working } = await versionsOf(repository, change);
  if (!committed || !working) return "working";
  const { hunks } = await diffBytes(path, committed, working.bytes);
  if (part.some((hunk) => hunk >= hunks.length)) throw new Error(`${file.path} has no such change.`);
  const wanted = new Set(part);
  const input = await withoutHunks(
    committed,
    working.bytes,
    [...hunks.keys()].filter((hunk) => !wanted.has(hunk)),
  );
  return {
    mode: before.mode,
    id: await ask(repository, ["hash-object", "-w", `--path=${path}`, "--stdin"], { input }),
  };
}
