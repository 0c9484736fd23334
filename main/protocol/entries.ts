import * as z from "zod";
import { contentPart, replyPart, toolSpec, usage, userPart } from "./messages.ts";
import { approvalMode } from "./settings/approvals.ts";
import { toolView } from "./views/index.ts";

export const LOG_VERSION = 1;

/** A project's real path, and what tells its folder from any other where the file system can. */
export const place = z.object({ project: z.string(), folder: z.string().optional() });

/** Where and when a conversation began. */
export const origin = place.extend({ at: z.number() });

export const logHeader = origin.extend({ type: z.literal("header"), version: z.int(), id: z.string() });

const placed = { id: z.string(), parentId: z.string().nullable(), at: z.number() };

/** Everything that precedes the messages in a request. A new one is a break: earlier reasoning is not replayed. */
const setupEntry = z.object({
  ...placed,
  type: z.literal("setup"),
  model: z.string(),
  project: z.string().optional(),
  takesImages: z.boolean(),
  contextWindow: z.number().optional(),
  /** The model stands in for the conversation's own while plan mode is on. */
  planning: z.boolean().optional(),
  system: z.string(),
  tools: z.array(toolSpec),
  instructionFiles: z.array(z.string()),
  /** Places where damage has taken entries out. A new one changes what later replies were signed over. */
  gaps: z.int().optional(),
});

/** The user's picks for this conversation; the last one counts. */
const choicesEntry = z.object({
  ...placed,
  type: z.literal("choices"),
  model: z.string().optional(),
  approvalMode: approvalMode.optional(),
  planning: z.boolean().optional(),
  /** Null leaves it to the settings and the server. */
  effort: z.string().nullish(),
});

const userEntry = z.object({ ...placed, type: z.literal("user"), content: z.array(userPart) });

/** A command that the user ran. A result with this `callId` follows. */
const shellEntry = z.object({ ...placed, type: z.literal("shell"), callId: z.string(), command: z.string() });

const assistantEntry = z.object({
  ...placed,
  type: z.literal("assistant"),
  model: z.string(),
  parts: z.array(replyPart),
  /** Calls run only after `end`. */
  stop: z.enum(["end", "length", "pause", "refusal", "aborted", "failed"]),
  usage: usage.optional(),
});

/** Written before a call runs, so that after a crash it tells an interrupted call from one that never began. */
const decisionEntry = z.object({
  ...placed,
  type: z.literal("decision"),
  callId: z.string(),
  allowed: z.boolean(),
  by: z.enum(["policy", "user"]),
  rule: z.string(),
});

const resultEntry = z.object({
  ...placed,
  type: z.literal("result"),
  callId: z.string(),
  status: z.enum(["ok", "error", "denied", "interrupted", "notRun"]),
  content: z.array(contentPart),
  view: toolView.optional(),
  durationMs: z.number().optional(),
  /** Of a `shell` entry, and so no part of a turn. */
  byUser: z.boolean().optional(),
});

const noticeEntry = z.object({
  ...placed,
  type: z.literal("notice"),
  level: z.enum(["info", "warning", "error"]),
  text: z.string(),
  /** Whether the model is told too, or what it is told in place of `text`. */
  forModel: z.union([z.boolean(), z.string()]).optional(),
});

/** Background that Belay hands the model, such as recalled memories. The user sees it folded under `title`. */
const contextEntry = z.object({
  ...placed,
  type: z.literal("context"),
  /** The feature that it came from, and the tag around it in a request. */
  source: z.string().regex(/^[a-z-]+$/),
  /** Words that the feature puts in the system prompt. Once they are gone from it, this is no longer sent. */
  whileSystemHas: z.string().optional(),
  title: z.string(),
  text: z.string(),
});

/** Markdown that a slash command shows to the user alone. */
const reportEntry = z.object({ ...placed, type: z.literal("report"), title: z.string(), text: z.string() });

/** For the model, this stands in for all before `firstKeptId`. The user's transcript keeps everything. */
const compactionEntry = z.object({
  ...placed,
  type: z.literal("compaction"),
  notes: z.string(),
  /** The user's first and latest message among those summarised. */
  quotes: z.array(z.string()),
  firstKeptId: z.string().nullable(),
  usage: usage.optional(),
});

/** The conversation went another way here. `others` are the last entries of the lines that were left. */
const branchEntry = z.object({ ...placed, type: z.literal("branch"), others: z.array(z.string()) });

export const entry = z.discriminatedUnion("type", [
  setupEntry,
  choicesEntry,
  userEntry,
  shellEntry,
  assistantEntry,
  decisionEntry,
  resultEntry,
  noticeEntry,
  contextEntry,
  reportEntry,
  compactionEntry,
  branchEntry,
]);

export type Place = z.infer<typeof place>;
export type Origin = z.infer<typeof origin>;
export type LogHeader = z.infer<typeof logHeader>;
export type Entry = z.infer<typeof entry>;
export type EntryOf<Type extends Entry["type"]> = Extract<Entry, { type: Type }>;

export type Placement = Pick<Entry, keyof typeof placed>;

/** An entry before the log has given it a place. */
export type NewEntry<Type extends Entry["type"] = Entry["type"]> = Type extends unknown
  ? Omit<EntryOf<Type>, keyof Placement>
  : never;
