import { randomUUID } from "node:crypto";
import { utimes } from "node:fs/promises";
import type { FileWrite } from "../editing/journal.ts";
import { messageOf } from "../protocol/errors.ts";
import type { ChangeSource } from "../protocol/methods/changes.ts";
import { attribute, type Call, covers, HEARTBEAT_MS } from "./attribution.ts";
import { inWorker } from "./background.ts";
import type { Reading } from "./commands.ts";
import { appendRecord, type HistoryRecord } from "./history.ts";
import { QUICK_SCAN_ENTRIES } from "./last-scan.ts";
import { lease } from "./leases.ts";
import type { Site } from "./scan.ts";
import { ABSENT, type Change, type FileState, sameState } from "./state.ts";
import { Store } from "./store.ts";
import { asWritten, changesOf } from "./tool-writes.ts";

export interface Surroundings {
  site: Site;
  history: string;
  /** The time of the user's latest message. */
  turn(): number;
  hasJobs(): boolean;
  /** The turns of other conversations in the same folder. */
  neighbours(): Recorder[];
  warn(text: string): void;
  /** The first call is about to run. */
  onStart(): void;
  onChange(): void;
}

/** How a call ended. */
export interface Ending {
  exitCode?: number;
  leftRunning: boolean;
}

/** Records who changes which files during one turn. */
export class Recorder {
  readonly #store: Store;
  readonly #lookout = randomUUID();
  /** The last state of each path that is followed apart from the scans, such as one that a file tool wrote. */
  readonly #known = new Map<string, FileState>();
  readonly #calls: Call[] = [];
  readonly #notes = new Set<string>();
  /** The files that the user has saved in this turn. */
  readonly #inUse = new Set<string>();
  /** Calls that no scan has followed yet. */
  #unscanned: Call[] = [];
  #running = 0;
  #gap: string | undefined;
  #last: { tree: string; startedAt: number; hadJobs: boolean; isQuick: boolean } | undefined;
  #queue: Promise<unknown> = Promise.resolve();
  #release: (() => void) | undefined;

  constructor(private readonly around: Surroundings) {
    this.#store = new Store(around.site.home);
  }

  /** Takes a checkpoint ahead of the call that will need it. */
  prepare(): void {
    void this.#inOrder(() => this.#last?.isQuick || this.#upToDate());
  }

  /** Saves the bytes before a file tool's write, so that even a crash in the middle of it can be undone. */
  async write(writes: readonly FileWrite[], source: ChangeSource, perform: () => Promise<void>): Promise<void> {
    const batch = { type: "changes", id: randomUUID(), turn: this.around.turn() } as const;
    const { project } = this.around.site;
    let writing: Promise<void> | undefined;
    await this.#inOrder(async () => {
      const planned = changesOf(this.#store, project, writes, source);
      this.#append({ ...batch, changes: planned });
      writing = perform();
      const changes = await writing.then(
        () => planned.map((change) => asWritten(project, change)),
        () => [],
      );
      for (const { path, after } of changes) this.#known.set(path, after);
      if (JSON.stringify(changes) !== JSON.stringify(planned)) this.#append({ ...batch, changes });
      this.#store.reportGrowth();
      this.around.onChange();
    });
    await (writing ?? perform());
  }

  /** Call this before anything that can write anywhere, and what it returns once that has ended. */
  async open(source: ChangeSource, text: string, reading: Reading): Promise<(ending: Ending) => Promise<void>> {
    const turn = this.around.turn();
    const call: Call = { source, startedAt: 0, targets: reading.targets, besides: reading.besides };
    let treeBefore: string | undefined;
    await this.#inOrder(async () => {
      const last = await this.#upToDate();
      await this.#secure(last.tree, reading);
      if (this.#calls.length === 0) this.around.onStart();
      if (this.#gap) this.note(this.#gap);
      treeBefore = last.tree;
      call.startedAt = Date.now();
      this.#calls.push(call);
      this.#unscanned.push(call);
      this.#running++;
      this.#append({ type: "call", turn, tree: last.tree, since: last.startedAt, call });
    });
    const heartbeat = setInterval(
      () => utimes(this.around.history, new Date(), new Date()).catch(() => {}),
      HEARTBEAT_MS,
    );

    return async ({ exitCode, leftRunning }) => {
      clearInterval(heartbeat);
      const tree = treeBefore;
      if (tree === undefined) return;
      if (!leftRunning) call.endedAt = Date.now();
      const scanned = this.#inOrder(async () => {
        this.#running--;
        const after = await this.#scan(turn);
        if (!reading.check || exitCode === undefined) return;
        // The check may not have seen what was written after it, or by somebody else while it ran.
        const seen = reading.check.last && after.isOwnWork ? after.tree : tree;
        const { kind, piped } = reading.check;
        this.#append({ type: "check", command: text, kind, ...(!piped && { exitCode }), at: Date.now(), tree: seen });
        this.around.onChange();
      });
      // A slow scan runs while the model reads the result.
      if (this.#last?.isQuick) await scanned;
    };
  }

  /** Something that undo cannot take back. */
  note(text: string): void {
    if (this.#notes.has(text)) return;
    this.#notes.add(text);
    void this.#inOrder(() => this.#append({ type: "note", turn: this.around.turn(), text }));
  }

  async end(): Promise<void> {
    const hasWorked = this.#calls.length + this.#known.size + this.#notes.size > 0;
    const ended = this.#inOrder(() => hasWorked && this.#last?.hadJobs && this.#scan()).then(() => {
      this.#release?.();
      if (this.#last) inWorker("dismissLookout", this.#lookout).catch(() => {});
    });
    // A turn that only read does not wait for a scan that it had no use for.
    if (hasWorked) await ended;
  }

  /** A checkpoint that fails must not stop the work, but the user has to know. */
  #inOrder(work: () => unknown): Promise<unknown> {
    const run = async () => {
      this.#release ??= await lease(this.#store);
      await work();
    };
    this.#queue = this.#queue.then(run).catch((error) => {
      const text = `A checkpoint failed, so undo may miss changes of this turn: ${messageOf(error)}`;
      if (!this.#notes.has(text)) this.around.warn(text);
      this.note(text);
    });
    return this.#queue;
  }

  /** A large project is scanned again only if somebody may have written in it. */
  async #upToDate() {
    const [last, { site }] = [this.#last, this.around];
    const holds = last && !last.isQuick && (await inWorker("isQuiet", site.home, site, this.#known, this.#lookout));
    return holds ? last : this.#scan();
  }

  /** Copies what a checkpoint has no copy of its own for, where the call says that it is at stake. */
  async #secure(tree: string, { endangers, targets }: Reading): Promise<void> {
    const { site } = this.around;
    if (endangers.length > 0) await inWorker("stopBorrowing", site.home, site, tree, endangers);
    if (!this.#gap) return;
    for (const [path, state] of await inWorker("captureFiles", site.home, site, targets)) this.#known.set(path, state);
  }

  async #scan(turn = this.around.turn()) {
    const { site, hasJobs } = this.around;
    const [last, startedAt, hadJobs] = [this.#last, Date.now(), hasJobs()];
    const calls = this.#unscanned;
    this.#unscanned = calls.filter(({ endedAt }) => endedAt === undefined);
    const scan = await inWorker("scan", site.home, site, last?.tree, this.#known, this.#lookout);
    const { tree, differences, gap, entries } = scan;
    this.#last = { tree, startedAt, hadJobs, isQuick: entries <= QUICK_SCAN_ENTRIES };
    this.#gap ??= gap;

    const neighbours = this.around.neighbours();
    const isNeighbours = ({ path, after }: { path: string; after: FileState }) =>
      neighbours.some((other) => other.#known.has(path) && sameState(other.#known.get(path) ?? ABSENT, after));
    const hadCompany = (at: number) =>
      Boolean(last?.hadJobs && !calls.some((call) => call.endedAt && covers(call, at))) ||
      neighbours.some((other) => other.#calls.some((call) => covers(call, at)));
    const period = { since: last?.startedAt ?? startedAt, calls, inUse: this.#inUse, hadCompany };
    const changes = attribute(
      differences.filter((each) => !isNeighbours(each)),
      period,
    );
    for (const { path, source } of changes) if (source === "user") this.#inUse.add(path);
    for (const { path, after } of differences) if (this.#known.has(path)) this.#known.set(path, after);
    for (const [path, state] of this.#known) if (state.kind === "unsaved") this.#known.delete(path);
    if (changes.length > 0) this.#append({ type: "changes", id: randomUUID(), turn, changes });
    if (this.#running === 0 && this.#calls.length > 0) this.#append({ type: "settled" });
    if (changes.length > 0) this.around.onChange();
    const isOwn = ({ source, after }: Change) =>
      after.kind === "unsaved" || (source !== "user" && source !== "uncertain");
    return { ...this.#last, isOwnWork: changes.length === differences.length && changes.every(isOwn) };
  }

  #append(record: HistoryRecord): void {
    appendRecord(this.around.history, record);
  }
}
