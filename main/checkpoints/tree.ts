import { ABSENT, type FileState, type UnsavedCause, unsaved } from "./state.ts";
import type { Store } from "./store.ts";

/** One entry of a scanned folder. Once a scan is over it never changes, so later trees share it. */
export interface Node {
  /** What `lstat` said. While that stays the same, so does the content. */
  stamp: number[];
  mode: number;
  /** It was read too soon after a write for the stamp to show a further one. */
  racy?: true;
  hash?: string;
  /** The exact bytes are this object of the repository in that folder, so they were not copied. */
  borrowed?: { folder: string; object: string };
  target?: string;
  cause?: UnsavedCause;
  children?: Children;
}

export type Children = Map<string, Node>;

export interface Mismatch {
  path: string;
  old: Node | undefined;
  fresh: Node | undefined;
}

export function sameStamp(one: readonly number[], other: readonly number[]): boolean {
  return one.length === other.length && one.every((value, index) => value === other[index]);
}

export function stateOf(node: Node | undefined): FileState {
  if (!node) return ABSENT;
  if (node.children) return { kind: "folder", mode: node.mode };
  if (node.target !== undefined) return { kind: "link", target: node.target };
  return node.hash ? { kind: "file", hash: node.hash, mode: node.mode } : unsaved(node.cause ?? "lost");
}

/** Where two trees may differ. It never looks below a folder that either scan left out, whose files only seem new or gone. */
export function* mismatches(before: Children | undefined, after: Children | undefined, base = ""): Generator<Mismatch> {
  if (before === after) return;
  for (const name of new Set([...(before?.keys() ?? []), ...(after?.keys() ?? [])])) {
    const [old, fresh] = [before?.get(name), after?.get(name)];
    if (old === fresh) continue;
    const isLeftOut = old?.cause !== undefined || fresh?.cause !== undefined;
    if (isLeftOut && old && fresh && (old.children || fresh.children)) continue;
    const isUntouched = old && fresh && !old.children && !(old.racy && !isLeftOut) && sameStamp(old.stamp, fresh.stamp);
    if (isUntouched) continue;
    yield { path: base + name, old, fresh };
    if (old?.children || fresh?.children) yield* mismatches(old?.children, fresh?.children, `${base}${name}/`);
  }
}

/** A folder with fewer entries is stored within its parent. */
const CHUNK_ENTRIES = 96;

type StoredNode = Omit<Node, "children"> & { children?: Chunk | string };
type Chunk = [string, StoredNode][];

const hashes = new WeakMap<Children, string>();
const loaded = new Map<string, WeakRef<Children>>();
const forget = new FinalizationRegistry((hash: string) => loaded.get(hash)?.deref() ?? loaded.delete(hash));

function remember(hash: string, children: Children): void {
  hashes.set(children, hash);
  loaded.set(hash, new WeakRef(children));
  forget.register(children, hash);
}

/** Stores a tree in chunks, of which only the changed ones are written, and gives its hash. */
export function saveTree(store: Store, children: Children): string {
  return hashes.get(children) ?? saveChunk(store, children, pack(store, children).chunk);
}

function saveChunk(store: Store, children: Children, chunk: Chunk): string {
  const hash = store.put(Buffer.from(JSON.stringify(chunk)));
  remember(hash, children);
  return hash;
}

function pack(store: Store, children: Children): { chunk: Chunk; entries: number } {
  let entries = children.size;
  const packFolder = (folder: Children) => {
    const packed = pack(store, folder);
    if (packed.entries >= CHUNK_ENTRIES) return saveChunk(store, folder, packed.chunk);
    entries += packed.entries;
    return packed.chunk;
  };
  const chunk = [...children].map(([name, { children: folder, ...node }]): Chunk[number] => [
    name,
    folder ? { ...node, children: hashes.get(folder) ?? packFolder(folder) } : node,
  ]);
  return { chunk, entries };
}

class MissingChunk extends Error {}

/** Undefined when a part of it is no longer in the store. */
export function loadTree(store: Store, hash: string): Children | undefined {
  try {
    return loadChunk(store, hash);
  } catch (error) {
    if (error instanceof MissingChunk) return undefined;
    throw error;
  }
}

function loadChunk(store: Store, hash: string): Children {
  const known = loaded.get(hash)?.deref();
  if (known) return known;
  const bytes = store.get(hash);
  if (!bytes) throw new MissingChunk();
  // The hash vouches that `saveChunk` wrote it.
  const children = unpack(store, JSON.parse(bytes.toString()));
  remember(hash, children);
  return children;
}

function unpack(store: Store, chunk: Chunk): Children {
  const open = (folder: Chunk | string) =>
    typeof folder === "string" ? loadChunk(store, folder) : unpack(store, folder);
  return new Map(
    chunk.map(([name, { children, ...node }]) => [name, children ? { ...node, children: open(children) } : node]),
  );
}

/** The hashes of a tree's chunks and, if wanted, of its files. */
export function* blobsOf(children: Children, withFiles: boolean): Generator<string> {
  const own = hashes.get(children);
  if (own) yield own;
  for (const node of children.values()) {
    if (node.children) yield* blobsOf(node.children, withFiles);
    else if (withFiles && node.hash) yield node.hash;
  }
}
