import { createStore } from "../ui/store.ts";

/** What the search across conversations opens with. Null while it is shut. */
export const searchQuery = createStore<string | null>(null);

export function openConversationSearch(query = ""): void {
  searchQuery.set(query);
}

export interface FindRequest {
  conversationId: string;
  /** Without one, the bar keeps what it has. */
  query?: string;
  /** The message to begin at. */
  entryId?: string;
}

/** Null while the find bar is shut. */
export const findRequest = createStore<FindRequest | null>(null);
