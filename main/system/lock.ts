import { mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { namesIn } from "./files.ts";
import { isOrphan, ownedName } from "./process-identity.ts";

const PATIENCE_MS = 10_000;

/**
 * Takes the lock that `folder` stands for and returns its release, or undefined when it is held.
 *
 * Each taker leaves a claim and then looks for others. Unlike one shared lock file, a dead holder's claim can be
 * removed at once and without a race, so nobody waits for a timeout after a crash.
 */
export function tryLock(folder: string): (() => void) | undefined {
  const { isShared, release } = claim(folder);
  if (!isShared) return release;
  release();
  return undefined;
}

/** Leaves a claim that keeps nobody out, and says whether there are others. */
export function claim(folder: string): { isShared: boolean; release(): void } {
  const own = ownedName();
  const remove = (name: string) => rmSync(join(folder, name), { force: true });
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(join(folder, own), "");
  let isShared = false;
  for (const other of readdirSync(folder)) {
    if (other === own) continue;
    if (isOrphan(other)) remove(other);
    else isShared = true;
  }
  return { isShared, release: () => remove(own) };
}

/** The id of the process that holds the lock. */
export function holderOf(folder: string): number | undefined {
  const claim = namesIn(folder).find((name) => !isOrphan(name));
  return claim === undefined ? undefined : Number.parseInt(claim, 10);
}

const queues = new Map<string, Promise<unknown>>();

/** Runs `work` alone among all processes that lock `folder`. */
export function withLock<Value>(folder: string, work: () => Promise<Value>): Promise<Value> {
  const run = async () => {
    const release = await acquire(folder);
    try {
      return await work();
    } finally {
      release();
    }
  };
  const result = (queues.get(folder) ?? Promise.resolve()).then(run, run);
  queues.set(folder, result);
  return result;
}

async function acquire(folder: string): Promise<() => void> {
  const deadline = Date.now() + PATIENCE_MS;
  while (Date.now() < deadline) {
    const release = tryLock(folder);
    if (release) return release;
    await sleep(2 + Math.random() * 10);
  }
  throw new Error(`Another Belay process has held ${folder} for ${PATIENCE_MS / 1000} seconds. Try again.`);
}
