import { fieldsOf, type Repository } from "./repository.ts";

/** What a tree or the index holds at a path. */
export interface TreeEntry {
  mode: string;
  id: string;
}

export const LINK = "120000";
export const SUBMODULE = "160000";
export const PLAIN = "100644";
export const EXECUTABLE = "100755";

export interface Difference {
  path: string;
  /** The old path of a renamed file. */
  from?: string;
  before?: TreeEntry;
  /** For a working file, only the mode is known. */
  after?: TreeEntry;
  /** Missing when the two turned out to be the same. */
  lines?: { added: number; removed: number; binary: boolean };
}

export function entryOf(mode = "0", id = ""): TreeEntry | undefined {
  return Number(mode) === 0 ? undefined : { mode, id };
}

export function isRegular(entry: TreeEntry | undefined): entry is TreeEntry {
  return entry?.mode.startsWith("100") ?? false;
}

export function isSameEntry(one: TreeEntry | undefined, other: TreeEntry | undefined): boolean {
  return one?.mode === other?.mode && one?.id === other?.id;
}

/** A line for `update-index -z --index-info`. Without an entry, it removes the path. */
export function indexLine({ base }: Repository, path: string, entry: TreeEntry | undefined): string {
  return `${entry?.mode ?? 0} ${entry?.id ?? "0".repeat(base.length)}\t${path}\0`;
}

/** Runs one of git's diff commands, and reads its `--raw` records and any `--numstat` ones after them. */
export async function differences(repository: Repository, command: string, args: string[]): Promise<Difference[]> {
  const fields = (await fieldsOf(repository, [command, "--raw", "-z", "--no-abbrev", ...args])).values();
  const next = () => fields.next().value ?? "";
  const found = new Map<string, Difference>();
  for (const field of fields) {
    if (field.startsWith(":")) {
      const [oldMode, newMode, oldId, newId, status] = field.slice(1).split(" ");
      const from = status?.startsWith("R") ? next() : undefined;
      const path = next();
      found.set(path, { path, from, before: entryOf(oldMode, oldId), after: entryOf(newMode, newId) });
      continue;
    }
    const [, added, removed, path] = /^(\S+)\t(\S+)\t(.*)$/s.exec(field) ?? [];
    const difference = found.get(path || (next() && next()));
    if (difference)
      difference.lines = { added: Number(added) || 0, removed: Number(removed) || 0, binary: added === "-" };
  }
  return [...found.values()];
}

export interface Status {
  /** By path, for each tracked file that differs from the last commit or from the index. */
  tracked: Map<string, { isStaged: boolean; isEdited: boolean; conflicted: boolean; inIndex?: TreeEntry }>;
  untracked: string[];
}

export async function statusOf(repository: Repository, pathspecs: string[]): Promise<Status> {
  const options = ["--porcelain=v2", "-z", "--untracked-files=all", "--no-renames", "--ignore-submodules=dirty"];
  const status: Status = { tracked: new Map(), untracked: [] };
  for (const record of await fieldsOf(repository, ["status", ...options, "--", ...pathspecs])) {
    const words = record.split(" ");
    const [kind, state = "", , , mode, , , id] = words;
    if (kind === "?") status.untracked.push(record.slice(2));
    if (kind === "u")
      status.tracked.set(words.slice(10).join(" "), { isStaged: false, isEdited: true, conflicted: true });
    if (kind !== "1") continue;
    const [isStaged, isEdited] = [state[0] !== ".", state[1] !== "."];
    status.tracked.set(words.slice(8).join(" "), { isStaged, isEdited, conflicted: false, inIndex: entryOf(mode, id) });
  }
  return status;
}
