import { type FSWatcher, watch } from "node:fs";
import { join, resolve } from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { capture, look } from "./disk.ts";
import { type FileState, sameState } from "./state.ts";
import type { Store } from "./store.ts";

/** Elsewhere one watch covers a whole tree. On Linux, Node would set one on each file, also the ignored ones. */
const WATCHES_EACH_FOLDER = process.platform === "linux";
/** The user's editor draws on the same supply of watches. */
const MOST_WATCHES = 20_000;
/** Writes to a file that lie closer than this are parts of one. */
const PAUSE_MS = 100;

/** By real path, when each separate write ended. */
export type Writes = Map<string, number[]>;

/** Hears of writes between two scans, which a scan cannot tell apart. It only ever adds doubt or saves a scan. */
export class Lookout {
  readonly #watches = new Map<string, { identity: string; watcher: FSWatcher }>();
  #writes: Writes = new Map();
  #isComplete = true;

  constructor(private readonly project: string) {}

  /** Call this before the folder is listed. */
  cover(folder: string): void {
    if (!this.#isComplete || (!WATCHES_EACH_FOLDER && folder !== this.project)) return;
    const stats = look(folder);
    const identity = `${stats?.ino} ${stats?.birthtimeMs}`;
    const known = this.#watches.get(folder);
    if (known?.identity === identity) return;
    known?.watcher.close();
    try {
      const options = { persistent: false, recursive: !WATCHES_EACH_FOLDER };
      const watcher = watch(folder, options, (_event, name) => this.#hear(join(folder, name ?? "")));
      this.#watches.set(folder, { identity, watcher: watcher.on("error", () => this.close()) });
      if (this.#watches.size > MOST_WATCHES) this.close();
    } catch {
      this.close();
    }
  }

  /** What was heard since the last time. */
  async take(): Promise<Writes> {
    await hearPending();
    const writes = this.#writes;
    this.#writes = new Map();
    return writes;
  }

  /** Whether nothing but the file tools has written since the last scan. `known` is what those left. */
  async isQuiet(store: Store, known: ReadonlyMap<string, FileState>): Promise<boolean> {
    await hearPending();
    const expected = new Map([...known].map(([path, state]) => [resolve(this.project, path), state]));
    const isQuiet =
      this.#isComplete &&
      this.#watches.size > 0 &&
      this.#writes.keys().every((path) => expected.has(path)) &&
      expected.entries().every(([path, state]) => sameState(capture(store, path), state));
    if (isQuiet) this.#writes.clear();
    return isQuiet;
  }

  close(): void {
    this.#isComplete = false;
    for (const { watcher } of this.#watches.values()) watcher.close();
    this.#watches.clear();
  }

  #hear(path: string): void {
    const times = this.#writes.get(path) ?? [];
    this.#writes.set(path, times);
    const stats = look(path);
    // `slow > file` empties the file long before it writes.
    if (!stats?.isFile() || stats.size === 0) return;
    if (stats.ctimeMs - (times.at(-1) ?? 0) < PAUSE_MS) times.pop();
    times.push(stats.ctimeMs);
  }
}

/** The second wait spans a whole poll of the event loop. */
async function hearPending(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

const lookouts = new Map<string, Lookout>();

export function lookoutFor(id: string, project: string): Lookout {
  const lookout = lookouts.get(id) ?? new Lookout(project);
  lookouts.set(id, lookout);
  return lookout;
}

export function dismissLookout(id: string): void {
  lookouts.get(id)?.close();
  lookouts.delete(id);
}
