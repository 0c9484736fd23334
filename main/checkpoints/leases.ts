import { rmSync } from "node:fs";
import { namesIn } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { isOrphan, ownedName } from "../system/process-identity.ts";
import type { Store } from "./store.ts";

/** Keeps every process from collecting the store until the returned function is called. */
export function lease(store: Store): Promise<() => void> {
  const path = store.place("leases", ownedName());
  return withLock(store.place("lock"), async () => {
    store.replace(path, "");
    return () => rmSync(path, { force: true });
  });
}

export async function withLease<Value>(store: Store, work: () => Promise<Value>): Promise<Value> {
  const release = await lease(store);
  return work().finally(release);
}

/** Runs `work` only if nobody uses the store, and lets nobody start meanwhile. */
export function whenUnused(store: Store, work: () => Promise<void>): Promise<void> {
  return withLock(store.place("lock"), async () => {
    const leases = namesIn(store.place("leases"));
    if (!leases.every(isOrphan) || namesIn(store.place("restores")).length > 0) return;
    for (const name of leases) rmSync(store.place("leases", name), { force: true });
    await work();
  });
}
