import { randomUUID } from "node:crypto";
import { statSync } from "node:fs";
import { attribute, HEARTBEAT_MS } from "./attribution.ts";
import { appendRecord, History } from "./history.ts";
import { type Site, scan } from "./scan.ts";
import type { Store } from "./store.ts";

/** Finds what the calls of a crashed turn changed. No turn of that conversation may be running. */
export async function settleInterrupted(store: Store, site: Site, file: string): Promise<void> {
  const history = new History(file);
  const open = history.openCalls();
  const [first] = open;
  if (!first) return;
  const { turn, tree, since } = first;
  const diedAt = statSync(file).mtimeMs + HEARTBEAT_MS;
  const batches = history.batches().filter((batch) => batch.turn >= turn);
  const known = new Map(batches.flatMap(({ changes }) => changes).map(({ path, after }) => [path, after]));
  const { differences } = await scan(store, site, tree, known);
  // A command can outlive Belay for a moment, so nothing later is surely the user's.
  const calls = open.map(({ call }) => ({ ...call, endedAt: diedAt }));
  const changes = attribute(differences, { since, calls, inUse: new Set(), hadCompany: () => true });
  if (changes.length > 0) appendRecord(file, { type: "changes", id: randomUUID(), turn, changes });
  appendRecord(file, { type: "settled" });
}
