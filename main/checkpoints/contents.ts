import type { Stats } from "node:fs";
import { readRegular } from "./disk.ts";
import { type Indexed, Repository } from "./repository.ts";
import type { Store } from "./store.ts";
import type { Node } from "./tree.ts";
import type { Unread } from "./walk.ts";

/** Up to here a repository's files are copied, which holds even if a command then deletes `.git`. */
const COPY_UP_TO = { files: 2000, bytes: 64 * 1024 * 1024 };
const MAX_COPY_MS = 5000;
const FETCH_BATCH_BYTES = 64 * 1024 * 1024;

/** Gives each file its content, from git where that is exact, and says how many the limits left without. */
export async function fillIn(
  store: Store,
  unread: readonly Unread[],
  room: number,
  startedAt: number,
): Promise<number> {
  for (const [repository, files] of Map.groupBy(unread, (file) => file.repository)) {
    const bytes = files.reduce((sum, { stats }) => sum + stats.size, 0);
    if (repository && (files.length > COPY_UP_TO.files || bytes > COPY_UP_TO.bytes)) await borrow(repository, files);
  }
  // What changed last is the likeliest to change again.
  const rest = unread.filter(({ node }) => !node.borrowed).sort((a, b) => b.stats.ctimeMs - a.stats.ctimeMs);
  const deadline = Date.now() + MAX_COPY_MS;
  let left = room;
  for (const { path, node, stats } of rest) {
    const fits = stats.size <= left && Date.now() < deadline;
    const bytes = fits ? readRegular(path) : undefined;
    if (bytes) node.hash = store.put(bytes);
    else node.cause = fits ? "unreadable" : "limit";
    if (bytes && stats.ctimeMs > startedAt - tickOf(stats)) node.racy = true;
    left -= bytes?.length ?? 0;
  }
  return rest.filter(({ node }) => node.cause === "limit").length;
}

/** How far apart two writes may be and still get the same time. */
function tickOf({ ctimeMs }: Stats): number {
  return ctimeMs % 1000 === 0 ? 2000 : 20;
}

async function borrow(repository: Repository, files: readonly Unread[]): Promise<void> {
  const entries = await repository.exactEntries();
  for (const { path, node, stats } of files) {
    const entry = entries.get(repository.nameOf(path));
    if (entry && describes(entry, stats)) node.borrowed = { folder: repository.folder, object: entry.object };
  }
}

function describes(entry: Indexed, stats: Stats): boolean {
  const isSame = (time: "mtimeMs" | "ctimeMs") => Math.abs(entry[time] - stats[time]) < 0.01;
  return entry.size === stats.size && isSame("mtimeMs") && isSame("ctimeMs");
}

/** The hashes of the objects that were copied, which may since have left git. */
const fetched = new Map<string, string>();

/** Copies borrowed bytes into the store, where no `git gc` can reach them. Gives the hashes by object. */
export async function fetchBorrowed(store: Store, nodes: readonly Node[], environment: NodeJS.ProcessEnv) {
  const isHere = (object: string) => store.sizeOf(fetched.get(object) ?? "none") !== undefined;
  let total = 0;
  const wanted = nodes.flatMap(({ borrowed, stamp: [, size = 0] }) => {
    if (!borrowed || isHere(borrowed.object)) return [];
    total += size;
    return { ...borrowed, batch: Math.floor(total / FETCH_BATCH_BYTES) };
  });
  for (const [folder, files] of Map.groupBy(wanted, (file) => file.folder)) {
    for (const batch of Map.groupBy(files, (file) => file.batch).values()) {
      const found = await new Repository(folder, environment).readObjects(batch.map(({ object }) => object));
      for (const [object, bytes] of found) fetched.set(object, store.put(bytes));
    }
  }
  return fetched;
}
