import * as z from "zod";
import { memoryItem } from "../../protocol/methods/memory.ts";

export const STATE_FILE = "memories.json";
export const SUMMARY_FILE = "memory_summary.md";
export const LIST_FILE = "MEMORY.md";

const reading = z.object({
  /** The time of the last message that was read, or that must never be. */
  upTo: z.number(),
  /** The log's change time when it had been read to its end. */
  finishedAt: z.number().optional(),
  failures: z.int().optional(),
});

/** One file holds both the memories and how far reading has come, so a crash cannot save one without the other. */
export const localState = z.object({
  memories: z.array(memoryItem.extend({ at: z.number(), summarised: z.boolean().optional() })),
  /** By conversation. */
  read: z.record(z.string(), reading),
  /** Digests of what the user deleted or rewrote. */
  forgotten: z.array(z.string()),
  /** When the user last did so. Work that began before then is thrown away. */
  forgotAt: z.number(),
  clearedAt: z.number(),
  spent: z.object({ tokens: z.number(), cost: z.number().nullable() }),
  lastError: z.object({ message: z.string(), at: z.number() }).optional(),
});

export type LocalState = z.infer<typeof localState>;
export type StoredMemory = LocalState["memories"][number];
export type Reading = z.infer<typeof reading>;

export const EMPTY_STATE: LocalState = {
  memories: [],
  read: {},
  forgotten: [],
  forgotAt: 0,
  clearedAt: 0,
  spent: { tokens: 0, cost: 0 },
};
