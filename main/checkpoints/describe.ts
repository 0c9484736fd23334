import type { ChangeSource } from "../protocol/methods/changes.ts";
import { hashOf } from "../system/hash.ts";
import { diffBytes } from "./bytes-diff.ts";
import type { Reversal } from "./reversal.ts";
import type { FileState, Step } from "./state.ts";
import type { Store } from "./store.ts";

export function sourcesOf({ changes }: Reversal): ChangeSource[] {
  return [...new Set(changes.flatMap(({ source }) => source ?? []))];
}

export function versionOf(steps: readonly Step[]): string {
  return hashOf(JSON.stringify(steps.map(({ path, before, after }) => [path, before, after])));
}

/** A link reads as the path that it points to. */
export function contentOf(store: Store, state: FileState): Buffer | undefined {
  if (state.kind === "link") return Buffer.from(`${state.target}\n`);
  return state.kind === "file" ? store.get(state.hash) : undefined;
}

export function diffOf(store: Store, { path, before, after }: Step) {
  return diffBytes(path, contentOf(store, before), contentOf(store, after));
}
