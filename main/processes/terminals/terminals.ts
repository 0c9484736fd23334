import { Feed } from "./feed.ts";
import type { Watchable } from "./viewers.ts";

const ENDED_BYTES = 8 * 1024 * 1024;
const ENDED_FEEDS = 500;

export type TerminalFeed = Pick<Feed, "id" | "cols" | "rows" | "push" | "end">;

/** The feeds of the agent's commands and jobs. The latest that ended are kept, so their cards keep their colours. */
export class Terminals {
  readonly #feeds = new Map<string, Feed>();
  /** Oldest first. */
  readonly #ended = new Set<Feed>();
  #endedBytes = 0;

  /** `write` gets what the user types, until the feed ends. */
  openFeed(input: { write(data: string): void }): TerminalFeed {
    const feed: Feed = new Feed({ write: (data) => input.write(data), onEnd: () => this.#retire(feed) });
    this.#feeds.set(feed.id, feed);
    return feed;
  }

  get(id: string): Watchable | undefined {
    return this.#feeds.get(id);
  }

  #retire(feed: Feed): void {
    this.#ended.add(feed);
    this.#endedBytes += feed.allocatedBytes;
    for (const oldest of this.#ended) {
      if (this.#endedBytes <= ENDED_BYTES && this.#ended.size <= ENDED_FEEDS) break;
      this.#ended.delete(oldest);
      this.#feeds.delete(oldest.id);
      this.#endedBytes -= oldest.allocatedBytes;
    }
  }
}
