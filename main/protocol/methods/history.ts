import * as z from "zod";
import { type ConversationSummary, conversationId } from "./conversations.ts";
import { returning } from "./define.ts";

export const LONGEST_NAME = 200;
export const LONGEST_QUERY = 500;

export interface ProjectHistory {
  /** The pinned ones, the others by date, then the archived ones that were asked for. */
  conversations: ConversationSummary[];
  /** How many were left out. */
  older: number;
  archived: number;
}

export interface Overview {
  /** In the order of the question. */
  projects: (ProjectHistory & { path: string })[];
  selected?: ConversationSummary;
}

export interface SearchHit {
  conversation: ConversationSummary;
  /** Absent when only the title matches. */
  message?: { entryId: string; excerpt: string; term: string };
}

const id = z.object({ id: conversationId });
const amount = z.int().nonnegative();

export const historyMethods = {
  /** What the sidebar shows. Beyond a limit come only those that are pinned, at work, unread or selected. */
  "history.overview": returning<Overview>().takes(
    z.object({
      projects: z.array(z.object({ path: z.string(), limit: amount, archivedLimit: amount })),
      selectedId: conversationId.nullish(),
    }),
  ),
  /** An empty name gives the automatic title back. */
  "history.rename": returning().takes(id.extend({ name: z.string().max(LONGEST_NAME) })),
  "history.pin": returning().takes(id.extend({ pinned: z.boolean() })),
  "history.archive": returning().takes(id.extend({ archived: z.boolean() })),
  "history.delete": returning().takes(id),
  "history.markdown": returning<{ fileName: string; text: string }>().takes(id),
  /** The best hits, and how many conversations match. Without a query, the latest. */
  "history.search": returning<{ hits: SearchHit[]; total: number }>().takes(
    z.object({ query: z.string().max(LONGEST_QUERY) }),
  ),
};

export const relocationMethods = {
  /** The conversation to go on with in a folder, which may have moved since. */
  "history.latest": returning<{ id: string }>().takes(z.object({ project: z.string() })),
  /** Takes the conversations whose folder is no longer at `from` to `to`, and returns its real path. */
  "history.locate": returning<string>().takes(z.object({ from: z.string().min(1), to: z.string().min(1) })),
};
