import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { look } from "../checkpoints/disk.ts";
import type { UncommittedFile, UncommittedList } from "../protocol/methods/git.ts";
import { count } from "../protocol/text.ts";
import { hashOf } from "../system/hash.ts";
import {
  type Difference,
  differences,
  isRegular,
  LINK,
  PLAIN,
  type Status,
  SUBMODULE,
  statusOf,
  type TreeEntry,
} from "./entries.ts";
import { headOf, operationIn, type Repository } from "./repository.ts";
import { summaryAt } from "./working-file.ts";

const MOST_UNTRACKED = 20_000;

/** One uncommitted file, with what git knows of it. Paths outside `file` start at the top of the checkout. */
export interface Change extends Difference {
  file: UncommittedFile;
  /** The id of the working file's bytes, or the commit that a submodule is at. */
  workingId?: string;
  inIndex?: TreeEntry;
}

/** `committed` names the paths that differ between `base` and the last commit, where those are not the same. */
export async function listChanges(
  repository: Repository,
  committed: ReadonlySet<string> = new Set(),
): Promise<{ changes: Change[]; notes: string[] }> {
  const [status, compared] = await compareWithHead(repository);
  // The diff also names files that were only touched, and the status those that differ only in the index.
  const unknownToGit = new Set(status.untracked);
  const tracked = compared
    .filter(({ path, lines }) => (status.tracked.has(path) || committed.has(path)) && lines)
    .flatMap((difference) => (unknownToGit.delete(difference.path) ? asOnDisk(repository, difference) : difference));
  const known = new Set(tracked.flatMap(({ path, from }) => [path, from]));
  const conflicts = [...status.tracked].filter(([path, { conflicted }]) => conflicted && !known.has(path));
  const untracked = [...unknownToGit];
  const all = [
    ...withMoves(repository, tracked, untracked.slice(0, MOST_UNTRACKED)),
    ...conflicts.map(([path]) => unchanged(compared, path)),
  ];
  const changes = await Promise.all(all.map((difference) => describe(repository, difference, status)));
  const onlyStaged = [...status.tracked].filter(([path, { isStaged }]) => isStaged && !known.has(path)).length;
  const notes = [
    onlyStaged > 0 && `${count(onlyStaged, "file has", "files have")} changes that are only in git's index.`,
    untracked.length > MOST_UNTRACKED &&
      `Only ${MOST_UNTRACKED} of ${untracked.length} new files are listed. Add generated folders to .gitignore.`,
  ];
  return { changes: changes.sort((a, b) => (a.path < b.path ? -1 : 1)), notes: notes.filter((note) => note !== false) };
}

/** Git runs a changed LFS file through its filter, which stores each version that it is shown. */
async function compareWithHead(repository: Repository) {
  const within = [`:(literal)${repository.prefix || "."}`];
  const options = ["--numstat", "--find-renames", "--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty"];
  const looking = { ...repository, lfsStorage: await mkdtemp(join(tmpdir(), "belay-lfs-")) };
  return Promise.all([
    statusOf(looking, within),
    differences(looking, "diff-index", [...options, repository.base, "--", ...within]),
  ]).finally(() => rm(looking.lfsStorage, { recursive: true, force: true }));
}

export function listOf(repository: Repository, changes: Change[], notes: string[]): UncommittedList {
  return { files: changes.map(({ file }) => file), notes, concluding: operationIn(repository) };
}

/** The change that the user was shown, provided that it still is what they saw. */
export function shownChange(changes: ReadonlyMap<string, Change>, path: string, version?: string): Change {
  const change = changes.get(path);
  if (!change) throw new Error(`${path} has no uncommitted changes any more.`);
  if (version !== undefined && change.file.version !== version) throw changedSinceShown(path);
  return change;
}

export function changedSinceShown(path: string): Error {
  return new Error(`${path} has changed since it was shown. Nothing was done; look at it again.`);
}

export function byPath(changes: Change[]): Map<string, Change> {
  return new Map(changes.map((change) => [change.file.path, change]));
}

/** Git calls a file deleted once it has left the index, as after a staged rename that was reverted. */
function asOnDisk({ cwd, base }: Repository, { path, before }: Difference): Difference[] {
  const { id, link } = summaryAt(join(cwd, path), base) ?? {};
  const mode = link ? LINK : isRegular(before) ? before.mode : PLAIN;
  return id === before?.id ? [] : [{ path, before, after: { mode, id: "" } }];
}

/** A conflict that was settled by keeping our side still has to be seen, and picked. */
function unchanged(compared: Difference[], path: string): Difference {
  return compared.find((difference) => difference.path === path) ?? { path };
}

/** Git pairs only staged files. A new file with the very bytes of a deleted one is a rename too. */
function withMoves({ cwd, base }: Repository, tracked: Difference[], untracked: string[]): Difference[] {
  const gone = tracked.filter(({ path, before, after }) => isRegular(before) && !after && !look(join(cwd, path)));
  const deleted = new Map(gone.map((difference) => [difference.before?.id, difference]));
  const moved = new Set<Difference>();
  const added = untracked.map((path): Difference => {
    const { id, lines = 0, binary = false, link } = summaryAt(join(cwd, path), base) ?? {};
    const source = link || !(lines || binary) ? undefined : deleted.get(id);
    const after = { mode: link ? LINK : (source?.before?.mode ?? PLAIN), id: "" };
    if (!source || moved.has(source)) return { path, after, lines: { added: lines, removed: 0, binary } };
    moved.add(source);
    return { path, from: source.path, before: source.before, after, lines: { added: 0, removed: 0, binary } };
  });
  return [...tracked.filter((difference) => !moved.has(difference)), ...added];
}

async function describe(repository: Repository, difference: Difference, status: Status): Promise<Change> {
  const { path, from, before, after, lines } = difference;
  const { isStaged, isEdited, conflicted, inIndex } = status.tracked.get(path) ?? {};
  const absolute = join(repository.cwd, path);
  const submodule = (after ?? before)?.mode === SUBMODULE;
  const summary = submodule ? undefined : summaryAt(absolute, repository.base);
  const workingId = submodule && after ? await headOf({ ...repository, cwd: absolute, trusted: false }) : summary?.id;
  const isNameless = !summary && path.includes("\uFFFD");
  const uncommittable =
    (isNameless && "named in another encoding") || (path.endsWith("/") && "a repository of its own");
  const isLeftOnDisk = !after && summary && !summary.unread;
  const state = [from, before, after?.mode, workingId];
  const file: UncommittedFile = {
    path: path.slice(repository.prefix.length),
    status: from ? "renamed" : !after ? "deleted" : before ? "modified" : "added",
    from: from?.slice(repository.prefix.length),
    sources: [],
    added: lines?.added ?? 0,
    removed: lines?.removed ?? 0,
    binary: lines?.binary,
    link: (after ?? before)?.mode === LINK,
    mode: modeChange(before, after),
    unsaved: uncommittable || (isLeftOnDisk ? "no longer tracked, but still on disk" : after && summary?.unread),
    version: hashOf(JSON.stringify(state), 16),
    staged: isStaged ? (isEdited || (after && !inIndex) ? "part" : "all") : undefined,
    conflicted,
    submodule,
    uncommittable: Boolean(uncommittable),
  };
  return { ...difference, file, workingId, inIndex };
}

function modeChange(before: TreeEntry | undefined, after: TreeEntry | undefined): UncommittedFile["mode"] {
  if (!isRegular(before) || !isRegular(after) || before.mode === after.mode) return undefined;
  const permissions = ({ mode }: TreeEntry) => Number.parseInt(mode, 8) & 0o777;
  return { from: permissions(before), to: permissions(after) };
}
