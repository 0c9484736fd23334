import { join, posix, resolve } from "node:path";
import { repositoryRoot } from "../git/head.ts";
import { count } from "../protocol/text.ts";
import { displayPath, isInside } from "../system/real-path.ts";
import { fetchBorrowed, fillIn } from "./contents.ts";
import { capture, changeTime, look } from "./disk.ts";
import { pointerOf, readLastScan, writeLastScan } from "./last-scan.ts";
import { type Lookout, lookoutFor, type Writes } from "./lookout.ts";
import { type FileState, type Step, sameState, unsaved } from "./state.ts";
import type { Store } from "./store.ts";
import { type Children, loadTree, type Mismatch, mismatches, type Node, saveTree, stateOf } from "./tree.ts";
import { Walk } from "./walk.ts";

/** Where checkpoints are taken. */
export interface Site {
  home: string;
  project: string;
  environment: NodeJS.ProcessEnv;
  limitBytes: number;
}

export interface Difference extends Step {
  changedAt: number;
  /** Of a path that was not there before. Zero where the file system does not tell. */
  bornAt: number;
  /** The separate writes that were heard of. */
  writtenAt: number[];
}

export interface Scan {
  tree: string;
  differences: Difference[];
  /** A sentence on what the limits left out. */
  gap?: string;
  /** How many files and folders were looked at. */
  entries: number;
}

const KEPT_TREES = 6;
/** Holds the latest trees in memory. */
const recent: Children[] = [];

/**
 * Takes a checkpoint, and tells how it differs from the tree `since`.
 * `known` has the paths that file tools wrote, with their last states. They are followed even where a scan does not go.
 */
export async function scan(
  store: Store,
  site: Site,
  since?: string,
  known = new Map<string, FileState>(),
  lookoutId?: string,
): Promise<Scan> {
  const lookout = lookoutId ? lookoutFor(lookoutId, site.project) : undefined;
  const writes: Writes = (await lookout?.take()) ?? new Map();
  const { tree, hash, gap, entries } = await takeTree(store, site, since === undefined, lookout);
  const earlier = since === undefined ? undefined : loadTree(store, since);
  if (!earlier) return { tree: hash, differences: [], gap, entries };
  const found = [...mismatches(earlier, tree)];
  const scanned = await stepsOf(
    store,
    site,
    found.filter(({ path }) => !known.has(path)),
  );
  const followed = [...known].map(([path, before]) => ({
    path,
    before,
    after: capture(store, resolve(site.project, path)),
  }));
  const steps = [...scanned, ...followed.filter(({ before, after }) => !sameState(before, after))];
  return { tree: hash, differences: withTimes(site.project, steps, writes), gap, entries };
}

/** Copies what a tree only borrows from the repositories in these folders, as far as half the store allows. */
export async function stopBorrowing(store: Store, site: Site, hash: string, folders: string[]): Promise<void> {
  let room = site.limitBytes / 2;
  const fits = ({ stamp: [, size = 0] }: Node) => {
    room -= size;
    return room >= 0;
  };
  const all = mismatches(undefined, loadTree(store, hash)).flatMap(({ fresh }) => (fresh ? [fresh] : []));
  const nodes = [...Map.groupBy(all, ({ borrowed }) => borrowed?.folder)].flatMap(([lender, lent]) =>
    lender && folders.some((folder) => isInside(folder, lender)) ? lent : [],
  );
  await fetchBorrowed(store, nodes.filter(fits), site.environment);
}

/** Copies those of the paths that are files in the project. */
export function captureFiles(store: Store, { project }: Site, paths: string[]): Map<string, FileState> {
  const inside = paths.filter((path) => isInside(project, resolve(project, path)));
  const states = inside.map((path) => [path, capture(store, resolve(project, path))] as const);
  return new Map(states.filter(([, { kind }]) => kind === "file"));
}

/** For each tree, the covered files that are not as they were then. Null for a tree that is no longer stored. */
export async function changedSince(store: Store, site: Site, trees: string[]): Promise<(string[] | null)[]> {
  const { tree, gap } = await takeTree(store, site, false);
  const isFile = ({ kind }: FileState) => kind !== "folder" && kind !== "absent";
  const counts = ({ old, fresh }: Mismatch) =>
    [old, fresh].every((node) => !/^(ignored|git|special)$/.test(node?.cause ?? ""));
  const compare = async (earlier: Children | undefined) => {
    if (!earlier) return null;
    const steps = await stepsOf(store, site, [...mismatches(earlier, tree)].filter(counts));
    const paths = steps.filter(({ before, after }) => isFile(before) || isFile(after)).map(({ path }) => path);
    return gap && paths.length === 0 ? null : paths;
  };
  return Promise.all(trees.map((hash) => compare(loadTree(store, hash))));
}

async function takeTree(store: Store, site: Site, catchUp: boolean, lookout?: Lookout) {
  const startedAt = Date.now();
  const pointer = pointerOf(store, site.project);
  const last = readLastScan(pointer);
  // A repack may have dropped borrowed objects, so it means a fresh start.
  const epoch = String(look(join(repositoryRoot(site.project) ?? site.project, ".git/objects/pack"))?.mtimeMs);
  const walk = new Walk({ ...site, catchUp, lookout });
  const tree = await walk.run(last.epoch === epoch ? loadTree(store, last.hash) : undefined);
  const entries = walk.entries;
  const unsavedFiles = await fillIn(store, walk.unread, site.limitBytes / 2 - walk.copiedBytes, startedAt);
  const hash = saveTree(store, tree);
  writeLastScan(store, pointer, { hash, epoch, entries });
  recent.unshift(tree);
  recent.splice(KEPT_TREES);
  const skipped = walk.skipped.map((path) => displayPath(site.project, path));
  return { tree, hash, entries, gap: describeGap(skipped, unsavedFiles) };
}

function describeGap(folders: string[], files: number): string | undefined {
  const parts = [
    ...(folders.length > 0 ? [`${count(folders.length, "folder", "folders")} such as ${folders[0]}`] : []),
    ...(files > 0 ? [count(files, "file", "files")] : []),
  ];
  if (parts.length === 0) return undefined;
  return `This folder is too large to checkpoint whole. What commands changed in ${parts.join(" and ")} cannot be undone.`;
}

async function stepsOf(store: Store, site: Site, found: Mismatch[]): Promise<Step[]> {
  const nodes = found.flatMap(({ old, fresh }) => [old ?? [], fresh ?? []].flat());
  const hashes = await fetchBorrowed(store, nodes, site.environment);
  const state = (node: Node | undefined) =>
    stateOf(node?.borrowed ? { ...node, hash: hashes.get(node.borrowed.object) } : node);
  const steps = found.map(({ path, old, fresh }) => ({ path, before: state(old), after: state(fresh) }));
  return withoutNewRepositories(steps.filter(({ before, after }) => !sameState(before, after)));
}

/** A repository that appears is one thing. Deleting its files around its `.git` would only wreck it. */
function withoutNewRepositories(steps: Step[]): Step[] {
  const isNew = ({ path, before }: Step) => path.endsWith("/.git") && before.kind === "absent";
  const added = new Set(steps.filter(({ before }) => before.kind === "absent").map(({ path }) => path));
  const tops = steps
    .filter(isNew)
    .map(({ path }) => posix.dirname(path))
    .filter((top) => added.has(top));
  return steps
    .filter(({ path }) => !tops.some((top) => path.startsWith(`${top}/`)))
    .map((step) => (tops.includes(step.path) ? { ...step, after: unsaved("git") } : step));
}

function withTimes(project: string, steps: Step[], writes: Writes): Difference[] {
  const arrivals = new Map<string, number>();
  return steps.map((step) => {
    const path = resolve(project, step.path);
    const isNew = step.before.kind === "absent";
    // A file that came with a moved folder keeps its own old time.
    const changedAt = Math.max(changeTime(path), arrivals.get(posix.dirname(step.path)) ?? 0);
    const bornAt = isNew ? (look(path)?.birthtimeMs ?? 0) : 0;
    if (isNew && step.after.kind === "folder") arrivals.set(step.path, changedAt);
    return { ...step, changedAt, bornAt, writtenAt: writes.get(path) ?? [] };
  });
}
