import { readdirSync, readlinkSync, type Stats } from "node:fs";
import { join, sep } from "node:path";
import { MAX_EDIT_BYTES } from "../editing/disk.ts";
import { repositoryRoot } from "../git/head.ts";
import { attempt } from "../protocol/errors.ts";
import { look } from "./disk.ts";
import { isIgnored, type Rules, rulesAbove, rulesAtTop, withIgnoreFile } from "./ignores.ts";
import type { Lookout } from "./lookout.ts";
import { Repository } from "./repository.ts";
import { permissionsOf, type UnsavedCause } from "./state.ts";
import { type Children, type Node, sameStamp } from "./tree.ts";

const MAX_ENTRIES = 150_000;
const MAX_WALK_MS = 10_000;
/** How much of an ignored folder is looked at, to notice that it changed. */
const GLANCE_ENTRIES = 64;

export interface WalkOptions {
  project: string;
  /** Belay's data folder, which may lie within the project. */
  home: string;
  environment: NodeJS.ProcessEnv;
  /** Try again the files that an earlier scan had no time for. */
  catchUp: boolean;
  lookout?: Lookout;
}

/** A file whose node still lacks its content. */
export interface Unread {
  path: string;
  node: Node;
  stats: Stats;
  repository: Repository | undefined;
}

interface Folder {
  path: string;
  node: Node;
  old: Node | undefined;
  rules: Rules;
  repository: Repository | undefined;
  /** It is entered only for the files that git tracks in it. */
  ignored: boolean;
  parent?: { children: Children; name: string };
}

/** Looks at every file of a project, nearest first, and keeps each node of the last tree that still holds. */
export class Walk {
  readonly unread: Unread[] = [];
  /** Folders that the limits left out. */
  readonly skipped: string[] = [];
  /** The size of the files that already have a copy. */
  copiedBytes = 0;
  entries = 0;
  readonly #folders: Folder[] = [];

  constructor(private readonly options: WalkOptions) {}

  async run(last: Children | undefined): Promise<Children> {
    const { project, environment, lookout } = this.options;
    const deadline = Date.now() + MAX_WALK_MS;
    const node: Node = { stamp: [], mode: 0 };
    const repository = repositoryRoot(project) ? new Repository(project, environment) : undefined;
    const old = last && { ...node, children: last };
    this.#folders.push({ path: project, node, old, rules: rulesAbove(project), repository, ignored: false });
    for (const folder of this.#folders) {
      const isInLimits = this.entries < MAX_ENTRIES && Date.now() < deadline;
      if (isInLimits) lookout?.cover(folder.path);
      const names = isInLimits ? list(folder.path) : "limit";
      if (typeof names === "string") this.#skip(folder, names);
      else if (names.length > MAX_ENTRIES) this.#skip(folder, "limit");
      else await this.#enter(folder, names);
    }
    for (const folder of this.#folders.toReversed()) shareIfUnchanged(folder);
    if (!node.children) throw new Error(`${project} cannot be listed, or holds over ${MAX_ENTRIES} entries`);
    return node.children;
  }

  #skip({ node, path }: Folder, cause: UnsavedCause): void {
    node.cause = cause;
    if (cause === "limit") this.skipped.push(path);
  }

  async #enter(folder: Folder, names: string[]): Promise<void> {
    const children: Children = new Map();
    folder.node.children = children;
    this.entries += names.length;
    this.#readRules(folder, names);
    const base = folder.path.endsWith(sep) ? folder.path : folder.path + sep;
    for (const name of names) {
      const path = base + name;
      const stats = path === this.options.home ? undefined : look(path);
      const old = folder.old?.children?.get(name);
      if (!stats && name.includes("\uFFFD")) children.set(name, leftOut(old, "misnamed", []));
      if (!stats) continue;
      // What was covered stays covered: a new ignore rule must not read as a deletion.
      const isCovered = old !== undefined && old.cause !== "ignored" && !folder.ignored;
      const ignored = !isCovered && (folder.ignored || isIgnored(folder.rules, path, stats.isDirectory()));
      const parent = { children, name };
      if (name === ".git") children.set(name, leftOut(old, "git", stampOfRepository(path)));
      else if (ignored && (old ? old.cause === "ignored" : !(await folder.repository?.tracks(path))))
        children.set(name, leftOut(old, "ignored", glance(path, stats)));
      else if (stats.isDirectory()) children.set(name, this.#queue({ ...folder, path, old, ignored, parent }, stats));
      else children.set(name, this.#leaf(path, stats, old, folder.repository));
    }
  }

  #readRules(folder: Folder, names: string[]): void {
    if (folder.parent && names.includes(".git")) {
      folder.rules = rulesAtTop(folder.path);
      folder.repository = new Repository(folder.path, this.options.environment);
    }
    if (names.includes(".gitignore")) folder.rules = withIgnoreFile(folder.rules, folder.path);
  }

  #queue(folder: Folder, stats: Stats): Node {
    const node = { stamp: [], mode: permissionsOf(stats) };
    this.#folders.push({ ...folder, node });
    return node;
  }

  #leaf(path: string, stats: Stats, old: Node | undefined, repository: Repository | undefined): Node {
    const stamp = stampOf(stats);
    const isDue = old?.racy || (old?.cause === "limit" && this.options.catchUp) || old?.cause === "ignored";
    if (old && !isDue && sameStamp(old.stamp, stamp)) {
      if (old.hash) this.copiedBytes += stats.size;
      return old;
    }
    const node: Node = { stamp, mode: permissionsOf(stats) };
    if (stats.isSymbolicLink()) return { ...node, ...readTarget(path) };
    if (!stats.isFile()) return leftOut(old, "special", []);
    if (stats.size > MAX_EDIT_BYTES) return { ...node, cause: "large" };
    this.unread.push({ path, node, stats, repository });
    return node;
  }
}

function list(folder: string): string[] | UnsavedCause {
  return attempt(() => readdirSync(folder)) ?? "unreadable";
}

function readTarget(path: string): Partial<Node> {
  return attempt(() => ({ target: readlinkSync(path) })) ?? { cause: "unreadable" };
}

function stampOf(stats: Stats): number[] {
  return [stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs];
}

function leftOut(old: Node | undefined, cause: UnsavedCause, stamp: number[]): Node {
  return old?.cause === cause && sameStamp(old.stamp, stamp) ? old : { stamp, mode: 0, cause };
}

/** Moves with each commit, checkout, reset or stash, though not when git merely refreshes its index. */
function stampOfRepository(path: string): number[] {
  return ["HEAD", "logs/HEAD", "logs/refs/stash"].map((name) => look(join(path, name))?.mtimeMs ?? 0);
}

function glance(path: string, stats: Stats): number[] {
  if (!stats.isDirectory()) return stampOf(stats);
  const queue = [path];
  let latest = 0;
  for (const each of queue) {
    const seen = look(each);
    latest = Math.max(latest, seen?.ctimeMs ?? 0);
    const names = seen?.isDirectory() && queue.length < GLANCE_ENTRIES ? list(each) : [];
    if (typeof names !== "string") queue.push(...names.slice(0, GLANCE_ENTRIES).map((name) => join(each, name)));
  }
  return [latest];
}

function shareIfUnchanged({ node, old, parent }: Folder): void {
  const [fresh, last] = [node.children, old?.children];
  if (!fresh || !old || fresh.size !== last?.size) return;
  for (const [name, child] of fresh) if (last.get(name) !== child) return;
  node.children = last;
  if (node.mode === old.mode) parent?.children.set(parent.name, old);
}
