import { join } from "node:path";
import {
  type ConversationEvent,
  type ConversationState,
  type ConversationStatus,
  reduceConversation,
} from "../protocol/conversation.ts";
import type { Entry, NewEntry, Placement } from "../protocol/entries.ts";
import { type ConversationLog, placeEntry } from "../storage/conversations/log.ts";
import { Images } from "../storage/images.ts";

/** A conversation's live state, kept in step with its log and told to whoever listens. */
export class Transcript {
  readonly images: Images;
  readonly #listeners = new Set<(event: ConversationEvent) => void>();
  readonly #unstored = new WeakSet<Entry>();
  #state: ConversationState;
  #lastStoredId: string | null;

  constructor(
    readonly log: ConversationLog,
    state: ConversationState,
  ) {
    this.images = new Images(join(log.directory, "images"));
    this.#state = state;
    this.#lastStoredId = state.entries.at(-1)?.id ?? null;
  }

  get state(): ConversationState {
    return this.#state;
  }

  listen(listener: (event: ConversationEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  get lastStoredId(): string | null {
    return this.#lastStoredId;
  }

  /** Writes to the log first, so that nothing is shown that a crash would take back. */
  append<Draft extends NewEntry>(draft: Draft): Draft & Placement {
    const entry = placeEntry(draft, this.#lastStoredId);
    this.log.append(entry);
    this.#lastStoredId = entry.id;
    this.emit({ type: "entry", entry });
    return entry;
  }

  /** For news that the user must get even when the log cannot take it. */
  appendOrShow(notice: NewEntry<"notice">): void {
    try {
      this.append(notice);
    } catch {
      this.show(notice);
    }
  }

  /** Makes `kept`, followed by `draft`, the active branch. */
  branchOff(kept: Entry[], draft: NewEntry): void {
    const entry = placeEntry(draft, kept.findLast((each) => !this.#unstored.has(each))?.id ?? null);
    this.log.append(entry);
    this.replaceBranch([...kept, entry]);
  }

  /** Shows a notice without storing it, as when the log itself is the trouble. */
  showOnly(level: NewEntry<"notice">["level"], text: string): void {
    this.show({ type: "notice", level, text });
  }

  show(draft: NewEntry<"notice" | "report">): void {
    const entry = placeEntry(draft, this.#lastStoredId);
    this.#unstored.add(entry);
    this.emit({ type: "entry", entry });
  }

  replaceBranch(entries: Entry[]): void {
    this.#lastStoredId = entries.at(-1)?.id ?? null;
    const forksAt = entries.findIndex(({ id }, position) => id !== this.#state.entries[position]?.id);
    const kept = forksAt === -1 ? entries.length : forksAt;
    this.emit({ type: "branch", kept, entries: entries.slice(kept) });
  }

  setStatus(status: Partial<ConversationStatus>): void {
    this.emit({ type: "status", status });
  }

  emit(event: ConversationEvent): void {
    this.#state = reduceConversation(this.#state, event);
    for (const listener of this.#listeners) listener(event);
  }
}
