import { type ChildProcess, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdirSync, mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { join } from "node:path";
import type { IPty } from "node-pty";
import { appFile } from "../system/app-files.ts";
import { identityOf } from "../system/process-identity.ts";
import { reapAbandoned, writeRecord } from "./ledger-record.ts";
import { endTree, lockLimitOf, membersOf, type Tree } from "./process-tree.ts";

export interface Tracked<Child> {
  child: Child;
  /** The pids of all that the child started and that still runs. `youngerThan` is as for `listProcesses`. */
  descendants(youngerThan?: number): Promise<number[]>;
  /** Ends the child and all that it started. This also happens by itself when the child exits. */
  end(): Promise<void>;
  /** Takes it off the ledger, and leaves it running. */
  release(): void;
}

/** The one list of all that Belay has started. Nothing on it outlives Belay, however Belay ends. */
export class Ledger {
  readonly #parent: string;
  readonly #trees = new Map<Tree, () => Promise<void>>();
  readonly #reaping: Promise<unknown>;
  #folder: string | undefined;
  #watchdog: ChildProcess | undefined;
  #closed = false;

  constructor(home: string) {
    this.#parent = join(home, "processes");
    // What cannot be cleared now stays on record for the next launch.
    this.#reaping = reapAbandoned(this.#parent).catch(() => {});
  }

  /** Starts a child, whose environment must include `mark`: `track((mark) => spawn(file, { env: { ...env, ...mark } }))`. */
  track<Child extends ChildProcess | IPty>(
    start: (mark: Record<string, string>, lockLimit: number) => Child,
  ): Tracked<Child> {
    const folder = this.#ownFolder();
    const mark = `BELAY_CHILD_${randomBytes(8).toString("hex")}`;
    const child = start({ [mark]: "1" }, lockLimitOf(mark));
    const tree: Tree = { mark, root: child.pid };
    let ending: Promise<void> | undefined;
    const release = () => this.#remove(tree);
    const end = () => {
      ending ??= this.#trees.has(tree) ? endTree(tree).finally(release) : Promise.resolve();
      return ending;
    };
    if ("onExit" in child) child.onExit(end);
    else child.once("exit", end).once("error", () => child.pid ?? release());

    this.#trees.set(tree, end);
    this.#save();
    this.#watchdog ??= startWatchdog(folder);
    const descendants = async (youngerThan?: number) =>
      (await membersOf(tree, youngerThan)).filter((pid) => pid !== child.pid);
    return { child, descendants, end, release };
  }

  /** A new private folder, removed at the latest when Belay ends. */
  scratchFolder(): string {
    return mkdtempSync(join(this.#ownFolder(), "scratch-"));
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([this.#reaping, ...[...this.#trees.values()].map((end) => end())]);
    this.#watchdog?.kill("SIGKILL");
    if (this.#folder) await rm(this.#folder, { recursive: true, force: true, maxRetries: 3 });
  }

  #ownFolder(): string {
    if (this.#closed) throw new Error("Belay is shutting down.");
    this.#folder ??= join(this.#parent, `${identityOf(process.pid)}-${randomBytes(4).toString("hex")}`);
    mkdirSync(this.#folder, { recursive: true, mode: 0o700 });
    return this.#folder;
  }

  #remove(tree: Tree): void {
    if (this.#trees.delete(tree) && !this.#closed) this.#save();
  }

  #save(): void {
    try {
      writeRecord(this.#ownFolder(), [...this.#trees.keys()]);
    } catch {
      // The child is already running and can still be ended. Only clean-up after a crash depends on the record.
    }
  }
}

/** A tiny shell that waits for our end of its pipe to close, as it does even after `kill -9`, then runs the reaper. */
function startWatchdog(folder: string): ChildProcess | undefined {
  // Windows ends a console's processes when its owner dies.
  if (process.platform === "win32") return undefined;
  const reaper = [process.execPath, appFile("dist/workers/reaper.worker.js"), folder];
  const watchdog = spawn("/bin/sh", ["-c", 'read -r _; exec "$@"', "belay-watchdog", ...reaper], {
    cwd: "/",
    env: { ELECTRON_RUN_AS_NODE: "1", LD_LIBRARY_PATH: process.env.LD_LIBRARY_PATH },
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  // Without a watchdog, the next launch cleans up.
  watchdog.on("error", () => {}).unref();
  return watchdog;
}
