import { CHARACTERS_PER_TOKEN, contextUse, sizeOf, sizeOfAll, visibleIn } from "../protocol/context-use.ts";
import type { Entry } from "../protocol/entries.ts";
import type { Settings } from "../protocol/settings/index.ts";
import { wordsOf } from "../protocol/text.ts";
import { isOverflow, type Model } from "../providers/provider.ts";
import { type Asked, shortened, summarise } from "./summary.ts";
import type { Transcript } from "./transcript.ts";

const MAX_TRIES = 3;
/** Of the window or of the messages, whichever is less, so much stays as it is. */
const KEPT_SHARE = 1 / 4;
/** In characters. */
const LONGEST_QUOTE = 8000;
/** In tokens, where nothing says how much a model holds. */
const ASSUMED_WINDOW = 128_000;

export interface Compactor {
  transcript: Transcript;
  model: Model;
  settings: Settings["compaction"];
  signal: AbortSignal;
}

/** Sends a request, and makes room for it: beforehand if the window is nearly full, and again if it is refused. */
export async function withRoom<Reply>(compactor: Compactor, request: () => Promise<Reply>): Promise<Reply> {
  const { transcript, model, settings } = compactor;
  if (settings.enabled && model.contextWindow) await compactIfNearlyFull(compactor, model.contextWindow);
  for (let tries = 1; ; tries++) {
    try {
      return await request();
    } catch (error) {
      if (!isOverflow(error)) throw error;
      if (!settings.enabled) throw new Error(`${error.message} Run /compact, or start a new conversation.`);
      // The model holds less than was sent, whatever its settings say.
      const window = Math.min(model.contextWindow ?? Infinity, contextUse(transcript.state.entries).used / 2);
      const share = tries === MAX_TRIES - 1 ? 0 : KEPT_SHARE;
      const madeRoom = tries < MAX_TRIES && (await compact(compactor, window, share).catch(unlessOverflow));
      if (!madeRoom) throw new Error(`${error.message} ${whyNoRoom(transcript.state.entries)}`);
    }
  }
}

/** For `/compact`. False when there is nothing to summarise. */
export function compactNow(compactor: Compactor, focus: string): Promise<boolean> {
  return compact(compactor, compactor.model.contextWindow ?? ASSUMED_WINDOW, KEPT_SHARE, { focus });
}

async function compactIfNearlyFull(compactor: Compactor, window: number): Promise<void> {
  const branch = compactor.transcript.state.entries;
  const reserve = Math.max(window * 0.15, Math.min(compactor.settings.reserveTokens, window / 4));
  if (contextUse(branch).used <= window - reserve) return;
  const { compaction, entries } = visibleIn(branch);
  // Where the instructions themselves fill the window, a summary at every step would gain nothing.
  if (!compaction || sizeOfAll(entries) > window / 10) await compact(compactor, window, KEPT_SHARE);
}

async function compact(compactor: Compactor, window: number, keptShare: number, asked?: Asked): Promise<boolean> {
  const { transcript, model, settings, signal } = compactor;
  const branch = transcript.state.entries;
  const { compaction, entries } = visibleIn(branch);
  const keptTokens = Math.min(window, sizeOfAll(entries)) * keptShare;
  const cut = cutFor(entries, Math.min(keptTokens, settings.keepRecentTokens));
  const dropped = entries.slice(0, cut);
  if (!dropped.some(opensMessage)) return false;

  transcript.setStatus({ compacting: true });
  const { notes, usage } = await summarise({
    model,
    window,
    earlierNotes: compaction?.notes ?? "",
    entries: dropped,
    asked,
    signal,
    onWait: (retry) => transcript.setStatus({ retry }),
  }).finally(() => transcript.setStatus({ compacting: false }));
  const quotes = usersWords(branch.slice(0, branch.length - entries.length + cut), window);
  transcript.append({ type: "compaction", notes, quotes, firstKeptId: entries[cut]?.id ?? null, usage });
  return true;
}

/** Where the kept entries begin: never between a call and its result, and never after a message yet to be answered. */
function cutFor(entries: readonly Entry[], keptTokens: number): number {
  const last = entries.findLastIndex(opensMessage);
  let cut = entries[last]?.type === "user" ? last : entries.length;
  let size = 0;
  for (const [back, entry] of entries.toReversed().entries()) {
    size += sizeOf(entry);
    if (size > keptTokens) break;
    if (opensMessage(entry)) cut = Math.min(cut, entries.length - 1 - back);
  }
  return cut;
}

function opensMessage({ type }: Entry): boolean {
  return type === "user" || type === "assistant" || type === "shell";
}

/** The first and the latest request, word for word, so that the goal does not depend on a good summary. */
function usersWords(summarised: readonly Entry[], window: number): string[] {
  const said = summarised.filter((entry) => entry.type === "user");
  const length = Math.min(LONGEST_QUOTE, Math.floor((window * CHARACTERS_PER_TOKEN) / 16));
  return said
    .filter((_, index) => index === 0 || index === said.length - 1)
    .map(({ content }) => shortened(wordsOf(content), length));
}

function unlessOverflow(error: unknown): false {
  if (!isOverflow(error)) throw error;
  return false;
}

function whyNoRoom(branch: readonly Entry[]): string {
  const { parts } = contextUse(branch);
  const fixed = parts["System prompt"] + parts["Tool definitions"];
  const last = branch.findLast(opensMessage);
  const message = last?.type === "user" ? sizeOf(last) : 0;
  return message > fixed
    ? `Compaction cannot help: your last message alone is about ${message} tokens. Send less of it, or pick a model with a larger context.`
    : `Compaction cannot help: the system prompt and tool definitions alone are about ${fixed} tokens. Switch off MCP servers, shorten AGENTS.md, or give the model a larger context.`;
}
