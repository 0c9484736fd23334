import { join } from "node:path";
import {
  type ConversationEvent,
  type ConversationState,
  type ConversationStatus,
  reduceConversation,
} from "../protocol/conversation.ts";
import type { Entry, NewEntry, Placement } from "../protocol/entries.ts";
import { type ConversationLog, placeEntry } from "../storage/conversation-log.ts";
import { Images } from "../storage/images.ts";

/** A conversation's live state, kept in step with its log and told to whoever listens. */
export class Transcript {
  readonly images: Images;
  readonly #listeners = new Set<(event: ConversationEvent) => void>();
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

  /** Writes to the log first, so that nothing is shown that a crash would take back. */
  append<Draft extends NewEntry>(draft: Draft): Draft & Placement {
    const entry = placeEntry(draft, this.#lastStoredId);
    this.log.append(entry);
    this.#lastStoredId = entry.id;
    this.emit({ type: "entry", entry });
    return entry;
  }

  /** Shows a notice without storing it, as when the log itself is the trouble. */
  showOnly(level: NewEntry<"notice">["level"], text: string): void {
    this.show({ type: "notice", level, text });
  }

  show(draft: NewEntry<"notice" | "report">): void {
    this.emit({ type: "entry", entry: placeEntry(draft, this.#lastStoredId) });
  }

  replaceBranch(entries: Entry[]): void {
    this.#lastStoredId = entries.at(-1)?.id ?? null;
    this.emit({ type: "branch", entries });
  }

  setStatus(status: Partial<ConversationStatus>): void {
    this.emit({ type: "status", status });
  }

  emit(event: ConversationEvent): void {
    this.#state = reduceConversation(this.#state, event);
    for (const listener of this.#listeners) listener(event);
  }
}
