import type { Entry, EntryOf } from "./entries.ts";
import type { ReplyPart, UserPart } from "./messages.ts";
import { noticeForModel } from "./notices.ts";
import { tokensOf } from "./spending.ts";

export const CHARACTERS_PER_TOKEN = 4;
const TOKENS_PER_IMAGE = 1200;

/** What the model can still see of a branch. */
export interface Visible {
  /** Stands for all that came before `entries`. */
  compaction?: EntryOf<"compaction">;
  entries: readonly Entry[];
}

export function visibleIn(branch: readonly Entry[]): Visible {
  const at = branch.findLastIndex((entry) => entry.type === "compaction");
  const compaction = branch[at];
  if (compaction?.type !== "compaction") return { entries: branch };
  const { firstKeptId } = compaction;
  let firstKept = firstKeptId === null ? at : branch.findLastIndex(({ id }) => id === firstKeptId);
  // Its line is damaged, which must not cost the lines after it.
  if (firstKept === -1) firstKept = branch.findLastIndex(({ parentId }) => parentId === firstKeptId);
  return { compaction, entries: branch.slice(firstKept === -1 ? at : firstKept) };
}

export interface ContextUse {
  /** Tokens in the next request. */
  used: number;
  window?: number;
  /** Estimates that add up to `used`. */
  parts: Record<"System prompt" | "Tool definitions" | "Summary" | "Messages" | "Tool results", number>;
  /** The share of the last request that the provider's cache served. */
  cached?: number;
}

export function contextUse(branch: readonly Entry[]): ContextUse {
  const { compaction, entries } = visibleIn(branch);
  const setup = branch.findLast((entry) => entry.type === "setup");
  const results = sizeOfAll(entries.filter(({ type }) => type === "result"));
  const estimates = {
    "System prompt": estimate(setup?.system ?? ""),
    "Tool definitions": setup ? toolsSize(setup) : 0,
    Summary: compaction ? estimate([compaction.notes, ...compaction.quotes].join()) : 0,
    Messages: sizeOfAll(entries) - results,
    "Tool results": results,
  };
  const estimated = Object.values(estimates).reduce((sum, tokens) => sum + tokens);
  const at = entries.findLastIndex((entry) => entry.type === "compaction" || ("usage" in entry && entry.usage));
  const last = entries[at];
  const usage = last?.type === "assistant" ? last.usage : undefined;
  // The server's count is the better one, except where it has silently cut the prompt or counts nothing.
  const used = Math.max(estimated, usage ? tokensOf(usage) + sizeOfAll(entries.slice(at + 1)) : 0);
  const scaled = Object.entries(estimates).map(([name, tokens]) => [
    name,
    Math.round((tokens * used) / estimated) || 0,
  ]);
  const sent = usage && tokensOf(usage) - usage.output;
  const cached = usage && sent ? usage.cacheRead / sent : undefined;
  return { used, window: setup?.contextWindow, parts: Object.fromEntries(scaled), cached };
}

function estimate(text: string): number {
  return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
}

export function sizeOfAll(entries: readonly Entry[]): number {
  return entries.reduce((sum, entry) => sum + sizeOf(entry), 0);
}

/** Estimated tokens that an entry adds to the messages of a request. */
export function sizeOf(entry: Entry): number {
  if (entry.type === "context") return estimate(entry.text);
  if (entry.type === "notice") return estimate(noticeForModel(entry) ?? "");
  const parts: (UserPart | ReplyPart)[] = "content" in entry ? entry.content : "parts" in entry ? entry.parts : [];
  return parts.reduce((sum, part) => sum + sizeOfPart(part), 0);
}

/** Roles, ids and brackets. */
const TOKENS_AROUND_A_PART = 20;

function sizeOfPart(part: UserPart | ReplyPart): number {
  if (part.type === "image") return TOKENS_PER_IMAGE;
  return TOKENS_AROUND_A_PART + estimate(part.type === "toolCall" ? part.arguments : part.text);
}

const toolsSizes = new WeakMap<Entry, number>();

function toolsSize(setup: EntryOf<"setup">): number {
  const size = toolsSizes.get(setup) ?? estimate(JSON.stringify(setup.tools));
  toolsSizes.set(setup, size);
  return size;
}
