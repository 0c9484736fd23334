import { useSyncExternalStore } from "react";

export type Layout = "unified" | "split";

const KEY = "diff.layout.v1";
const listeners = new Set<() => void>();

/** One choice for every diff in the window, kept across restarts. */
export function useLayout(): Layout {
  return useSyncExternalStore(watch, () => (localStorage.getItem(KEY) === "split" ? "split" : "unified"));
}

export function setLayout(layout: Layout): void {
  localStorage.setItem(KEY, layout);
  for (const listener of listeners) listener();
}

function watch(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}
