import { existsSync, type FSWatcher, mkdirSync, statSync, watch } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate as yieldToEvents } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import type { Origin, Place } from "../../protocol/entries.ts";
import { attempt } from "../../protocol/errors.ts";
import { conversationId } from "../../protocol/methods/conversations.ts";
import { followMoves, type Move } from "../places.ts";
import { type Details, readDetails } from "./details.ts";
import { ConversationLog, LOG_FILE } from "./log.ts";
import { readSummary, saveSummary } from "./summary.ts";

const SLICE_MS = 4;
/** Logs without a summary are read several at a time, since each read is mostly waiting. */
const READ_TOGETHER = 16;
/** A process that is killed says nothing, so its conversation is looked at again this often. */
const RECHECK_MS = 2000;

export interface StoredConversation extends Place, Details {
  id: string;
  title: string;
  updatedAt: number;
  origin: Origin;
  /** The process that is working in it. */
  lockedBy?: number;
}

/** The list of conversations. While it watches their folders, it reads again only those that changed. */
export class ConversationCatalog {
  readonly #known = new Map<string, StoredConversation>();
  /** Undefined when anything may have changed. */
  #changed: Set<string> | undefined;
  #sorted: StoredConversation[] = [];
  #movesFollowed: Move[] = [];
  #listing: Promise<unknown> = Promise.resolve();
  #watcher: FSWatcher | undefined;
  #recheck: NodeJS.Timeout | undefined;
  #onChange: ((id: string) => void) | undefined;

  constructor(
    private readonly root: string,
    private readonly moves: () => Move[],
  ) {}

  /** Hears of changes by any process. Where the system has no watch to give, each listing reads everything. */
  watch(onChange?: (id: string) => void): void {
    this.#onChange = onChange;
    try {
      mkdirSync(this.root, { recursive: true, mode: 0o700 });
      this.#watcher = watch(this.root, { persistent: false }, (_event, id) => id && this.markChanged(id));
      this.#watcher.on("error", () => this.unwatch());
    } catch {
      this.unwatch();
    }
  }

  unwatch(): void {
    this.#watcher?.close();
    this.#watcher = undefined;
    this.#changed = undefined;
    clearTimeout(this.#recheck);
  }

  markChanged(id: string): void {
    this.#changed?.add(id);
    this.#onChange?.(id);
  }

  /** Those that hold a message, most recently changed first. */
  list(): Promise<readonly StoredConversation[]> {
    const listed = this.#listing.then(() => this.#refresh());
    this.#listing = listed.catch(() => this.#forgetAll());
    return listed;
  }

  /** In the order of `list`, but reads no further than the caller does. */
  async *newestFirst(): AsyncGenerator<StoredConversation> {
    const moves = this.moves();
    const dated = (await this.#ids()).map((id) => ({ id, at: this.#updatedAt(id) }));
    for (const { id } of dated.sort((a, b) => b.at - a.at)) {
      const conversation = await this.#describe(id, moves);
      if (conversation) yield conversation;
    }
  }

  async #refresh(): Promise<StoredConversation[]> {
    const moves = this.moves();
    if (!isDeepStrictEqual(moves, this.#movesFollowed)) this.#follow(moves);
    const changed = this.#changed;
    if (changed?.size === 0) return this.#sorted;
    this.#changed = this.#watcher && new Set();
    let pausedAt = performance.now();
    const ids = [...(changed ?? new Set([...this.#known.keys(), ...(await this.#ids())]))];
    for (let start = 0; start < ids.length; start += READ_TOGETHER) {
      await Promise.all(ids.slice(start, start + READ_TOGETHER).map((id) => this.#update(id, moves)));
      if (performance.now() - pausedAt < SLICE_MS) continue;
      await yieldToEvents();
      pausedAt = performance.now();
    }
    this.#sort(changed);
    return this.#sorted;
  }

  async #update(id: string, moves: Move[]): Promise<void> {
    const conversation = await this.#describe(id, moves);
    if (conversation) this.#known.set(id, conversation);
    else this.#known.delete(id);
    if (conversation?.lockedBy) this.#keepAnEyeOn(id, conversation.lockedBy);
  }

  /** Starts from the old order where there is one, since sorting what is nearly sorted takes one pass. */
  #sort(changed: Set<string> | undefined): void {
    const all = changed
      ? [...changed]
          .flatMap((id) => this.#known.get(id) ?? [])
          .concat(this.#sorted.filter(({ id }) => !changed.has(id)))
      : [...this.#known.values()];
    this.#sorted = all.sort((a, b) => b.updatedAt - a.updatedAt);
  }

  #follow(moves: Move[]): void {
    for (const each of this.#known.values()) {
      const { project, folder } = followMoves(each.origin, moves);
      Object.assign(each, { project, folder });
    }
    this.#movesFollowed = moves;
  }

  #forgetAll(): void {
    this.#changed = undefined;
  }

  /** Its log grows without a word to the watcher. */
  #keepAnEyeOn(id: string, lockedBy: number): void {
    this.#changed?.add(id);
    if (!this.#watcher || lockedBy === process.pid) return;
    clearTimeout(this.#recheck);
    this.#recheck = setTimeout(() => this.markChanged(id), RECHECK_MS).unref();
  }

  async #ids(): Promise<string[]> {
    return existsSync(this.root) ? readdir(this.root) : [];
  }

  #updatedAt(id: string): number {
    return attempt(() => statSync(join(this.root, id, LOG_FILE)).mtimeMs) ?? 0;
  }

  async #describe(id: string, moves: Move[]): Promise<StoredConversation | undefined> {
    const updatedAt = this.#updatedAt(id);
    if (updatedAt === 0 || !conversationId.safeParse(id).success) return undefined;
    const log = new ConversationLog(join(this.root, id));
    const summary = readSummary(log.directory) ?? (await summarise(log).catch(() => undefined));
    if (!summary) return undefined;
    const details = readDetails(log.directory);
    const title = details.name || details.modelTitle || summary.title;
    const { project, folder } = followMoves(summary, moves);
    return { id, title, updatedAt, project, folder, origin: summary, lockedBy: log.lockedBy(), ...details };
  }
}

async function summarise(log: ConversationLog) {
  const { header, branch } = await log.read();
  return header && saveSummary(log.directory, header, branch);
}
