import { join } from "node:path";
import { diffBytes } from "../checkpoints/bytes-diff.ts";
import { MAX_EDIT_BYTES, TOO_LARGE } from "../editing/disk.ts";
import type { FileDiff } from "../protocol/views/diff.ts";
import { LINK, SUBMODULE, type TreeEntry } from "./entries.ts";
import { ask, fieldsOf, type Repository } from "./repository.ts";
import { git } from "./run.ts";
import { type Change, changedSinceShown } from "./uncommitted.ts";
import { blobId, type Content, contentAt } from "./working-file.ts";

/** The two sides of a change, both in the form that the working folder has. */
export interface Versions {
  committed?: Buffer;
  working?: Content;
}

export async function diffOf(repository: Repository, change: Change): Promise<FileDiff> {
  const { file, before, workingId } = change;
  if (file.submodule || before?.mode === SUBMODULE) {
    const line = (id?: string) => (id === undefined ? undefined : Buffer.from(`Subproject commit ${id}\n`));
    return diffBytes(file.path, line(before?.id), line(workingId));
  }
  const { committed, working } = await versionsOf(repository, change);
  return diffBytes(file.path, committed, working?.bytes);
}

export async function versionsOf(repository: Repository, change: Change): Promise<Versions> {
  const { file, path, from = path, before, after, workingId } = change;
  if (file.unsaved) throw new Error(`${file.path} is ${file.unsaved}.`);
  if (file.submodule || before?.mode === SUBMODULE) throw new Error(`${file.path} is a submodule. Use git inside it.`);
  const working = after && contentAt(join(repository.cwd, path));
  if (after && (working && blobId(working.bytes, repository.base)) !== workingId) throw changedSinceShown(file.path);
  return { working, committed: before && (await checkedOut(repository, from, before, working?.bytes)) };
}

async function checkedOut(repository: Repository, path: string, entry: TreeEntry, working?: Buffer): Promise<Buffer> {
  if (entry.mode === LINK) return git(repository, ["cat-file", "blob", entry.id]);
  const [size, [, , filter]] = await Promise.all([
    ask(repository, ["cat-file", "-s", entry.id]),
    fieldsOf(repository, ["check-attr", "-z", "filter", "--", path]),
  ]);
  if (Number(size) > MAX_EDIT_BYTES) throw new Error(`The committed ${path} is ${TOO_LARGE}.`);
  // Running the filter could download, and without it a revert would write a pointer or ciphertext.
  if (filter !== "unspecified" && filter !== "unset") {
    throw new Error(
      `${path} is stored through git's "${filter}" filter. It can be committed whole; use git for the rest.`,
    );
  }
  const bytes = await git(repository, ["cat-file", "--filters", `--path=${path}`, entry.id]);
  const alike = working ? withEndingsOf(working, bytes) : bytes;
  if (alike.equals(bytes)) return bytes;
  // Where git converts line endings, the working file may have either kind, and neither is a change.
  const id = await ask(repository, ["hash-object", `--path=${path}`, "--stdin"], { input: alike });
  return id === entry.id ? alike : bytes;
}

function withEndingsOf(model: Buffer, bytes: Buffer): Buffer {
  const ending = /\r?\n/.exec(model.toString("latin1"))?.[0];
  return ending ? Buffer.from(bytes.toString("latin1").replace(/\r?\n/g, ending), "latin1") : bytes;
}
