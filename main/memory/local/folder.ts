import { rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { JsonFile } from "../../storage/json-file.ts";
import { saveAtomically, stampOf } from "../../system/files.ts";
import { withLock } from "../../system/lock.ts";
import { lineOf } from "../text.ts";
import { MemoryIndex } from "./search.ts";
import { EMPTY_STATE, LIST_FILE, type LocalState, localState, STATE_FILE, SUMMARY_FILE } from "./state.ts";

/** One project's files, which other processes may change at any time. */
export class MemoryFolder {
  readonly index = new MemoryIndex();
  readonly summaryPath: string;
  readonly #file: JsonFile<LocalState>;
  #cached: { stamp: string; state: LocalState } | undefined;

  constructor(private readonly path: string) {
    this.summaryPath = join(path, SUMMARY_FILE);
    this.#file = new JsonFile(join(path, STATE_FILE), 1, localState, EMPTY_STATE);
  }

  get state(): LocalState {
    const stats = statSync(join(this.path, STATE_FILE), { throwIfNoEntry: false });
    const stamp = stats ? stampOf(stats) : "absent";
    if (this.#cached?.stamp !== stamp) this.#cached = { stamp, state: this.#file.read() };
    return this.#cached.state;
  }

  /** Holds a lock of its own, so that the companion files change in step with the state. */
  change(work: (state: LocalState) => Partial<LocalState> | Promise<Partial<LocalState>>): Promise<void> {
    return withLock(join(this.path, "locks", "folder"), async () => {
      const changes = await work(this.state);
      await this.#file.update((state) => ({ ...state, ...changes }));
      if (!changes.memories) return;
      const list = join(this.path, LIST_FILE);
      if (changes.memories.length === 0) return rmSync(list, { force: true });
      const heading = "# Memories\n\nA copy for reading. Change them in Settings → Memory.\n";
      await saveAtomically(list, `${[heading, ...changes.memories.map(lineOf)].join("\n")}\n`, 0o600);
    });
  }
}
