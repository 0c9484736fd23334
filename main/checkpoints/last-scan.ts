import { readIfPresent } from "../system/files.ts";
import { hashOf } from "../system/hash.ts";
import type { Store } from "./store.ts";

/** A project of up to this many entries is simply scanned before and after each call. */
export const QUICK_SCAN_ENTRIES = 5000;

/** A project's latest tree, which spares the next scan from reading unchanged files. */
export interface LastScan {
  hash: string;
  /** Stands for the state of git's packs. */
  epoch: string;
  entries: number;
}

export function pointerOf(store: Store, project: string): string {
  return store.place("projects", hashOf(project));
}

export function readLastScan(pointer: string): LastScan {
  const [hash, epoch = "", entries] = readIfPresent(pointer)?.toString().split(" ") ?? [];
  return { hash: hash || "none", epoch, entries: Number(entries) || 0 };
}

export function writeLastScan(store: Store, pointer: string, { hash, epoch, entries }: LastScan): void {
  store.replace(pointer, `${hash} ${epoch} ${entries}`);
}
