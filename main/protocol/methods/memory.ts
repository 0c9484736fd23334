import * as z from "zod";
import type { Spent } from "../spending.ts";
import { returning } from "./define.ts";

export const MAX_MEMORY_LENGTH = 8000;

export const memoryText = z.string().trim().min(1).max(MAX_MEMORY_LENGTH);

export const memoryItem = z.object({
  id: z.string(),
  text: z.string(),
  context: z.string().optional(),
  at: z.number().optional(),
  /** `retained` by the tool, `learned` from a conversation's text, or `edited` by the user since. */
  origin: z.enum(["retained", "learned", "edited"]),
  conversationId: z.string().optional(),
});

export type MemoryItem = z.infer<typeof memoryItem>;

export interface MemoryPage {
  /** `source` is the conversation that it came from, if that still exists. */
  items: (MemoryItem & { source?: { id: string; project: string; title: string } })[];
  total: number;
}

export interface MemoryStatus {
  /** The folder or the bank that holds this project's memories. */
  place: string;
  /** Conversations not yet read, or retains not yet delivered. */
  waiting: number;
  /** Those of the retains that were meant for another server, and are sent only when the user says so. */
  stranded?: number;
  lastError?: { message: string; at: number };
  summary?: string;
  /** What the local backend has asked of models for this project. */
  spent?: Spent;
}

const project = z.object({ project: z.string() });
const one = project.extend({ id: z.string().min(1) });

export const memoryMethods = {
  "memory.status": returning<MemoryStatus>().takes(project),
  /** Newest first, or best first with a query. */
  "memory.list": returning<MemoryPage>().takes(
    project.extend({ query: z.string().trim().default(""), limit: z.int().positive().default(50) }),
  ),
  "memory.edit": returning().takes(one.extend({ text: memoryText })),
  "memory.delete": returning().takes(one),
  "memory.clear": returning().takes(project),
  /** Does the background work now. With `dueOnly`, no more of it than is due. */
  "memory.rebuild": returning().takes(project.extend({ dueOnly: z.boolean().default(false) })),
  /** Resolves to the Hindsight server's address if it answers and takes the token. */
  "memory.testServer": returning<string>().takes(z.object({})),
};
