import { rmSync, statSync } from "node:fs";
import { namesIn } from "../system/files.ts";
import { History } from "./history.ts";
import { readLastScan } from "./last-scan.ts";
import type { Step } from "./state.ts";
import { onDisk, type Store } from "./store.ts";
import { blobsOf, loadTree } from "./tree.ts";

/** Blobs that are of use only together. */
interface Claim {
  at: number;
  hashes: string[];
  /** Stays whatever its size. */
  pinned?: boolean;
  /** A project's last scan, which must go if its blobs do. */
  pointer?: string;
}

/** Deletes what nothing refers to, then the oldest checkpoints, until the store fits. Nobody may be using it. */
export function collect(store: Store, histories: string[], limitBytes: number): void {
  const claims = [...projectClaims(store), ...histories.flatMap((file) => historyClaims(store, new History(file)))];
  const kept = new Set<string>();
  let size = 0;
  for (const { hashes, pinned, pointer } of claims.sort((a, b) => b.at - a.at)) {
    const fresh = new Set(hashes.filter((hash) => !kept.has(hash)));
    const cost = [...fresh].reduce((sum, hash) => sum + onDisk(store.sizeOf(hash) ?? 0), 0);
    if (pinned || size + cost <= limitBytes) {
      size += cost;
      for (const hash of fresh) kept.add(hash);
    } else if (pointer) rmSync(pointer, { force: true });
  }
  for (const name of namesIn(store.place("blobs"))) if (!kept.has(name)) rmSync(store.place("blobs", name));
  rmSync(store.place("growth"), { force: true });
}

function treeBlobs(store: Store, hash: string, withFiles: boolean): string[] {
  const tree = loadTree(store, hash);
  return tree ? [...blobsOf(tree, withFiles)] : [];
}

function projectClaims(store: Store): Claim[] {
  return namesIn(store.place("projects")).map((name) => {
    const pointer = store.place("projects", name);
    return { pointer, at: statSync(pointer).mtimeMs, hashes: treeBlobs(store, readLastScan(pointer).hash, true) };
  });
}

const FRESH_MS = 60 * 60 * 1000;

function historyClaims(store: Store, history: History): Claim[] {
  const hashesOf = (steps: Step[]) =>
    steps.flatMap(({ before, after }) => [before, after].flatMap((state) => (state.kind === "file" ? state.hash : [])));
  const turns = [...Map.groupBy(history.batches(), ({ turn }) => turn)].map(([at, batches]) => ({
    at,
    hashes: batches.flatMap(({ changes }) => hashesOf(changes)),
  }));
  const undos = history.standingUndos().map(({ at, steps }) => ({ at, hashes: hashesOf(steps) }));
  // What has only just happened is what the user may be about to take back.
  const pinLast = (list: Claim[]) =>
    list.map((each) => ({ ...each, pinned: each === list.at(-1) && each.at > Date.now() - FRESH_MS }));
  return [
    ...pinLast(turns),
    ...pinLast(undos),
    ...history.openCalls().map(({ turn, tree }) => ({ at: turn, hashes: treeBlobs(store, tree, true), pinned: true })),
    ...history
      .all("check")
      .slice(-8)
      .map(({ at, tree }) => ({ at, hashes: treeBlobs(store, tree, false) })),
  ];
}
