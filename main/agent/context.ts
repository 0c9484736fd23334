import { visibleIn } from "../protocol/context-use.ts";
import type { Entry, EntryOf } from "../protocol/entries.ts";
import type { ContentPart, ReplyPart, ToolCall, UserPart } from "../protocol/messages.ts";
import { noticeForModel } from "../protocol/notices.ts";
import { textOf } from "../protocol/text.ts";
import type { ModelMessage, ToolResult } from "../providers/provider.ts";
import { workInHand } from "./work-in-hand.ts";

const SUMMARY_OPENING =
  "Earlier messages were replaced by this summary. Go on with the work, and read a file again before you edit it.";
const LOST_RESULT = "The result of this call was lost. Check its effects before you repeat it.";

/** By break, then by entry: a message stays the same object until the next break, which lets adapters cache it. */
const built = new WeakMap<Entry, WeakMap<Entry, ModelMessage[]>>();

/** What the model sees: a pure function of the active branch, and a valid history whatever that branch holds. */
export function buildMessages(wholeBranch: readonly Entry[], setup: EntryOf<"setup">): ModelMessage[] {
  const { takesImages } = setup;
  const { compaction, entries: branch } = visibleIn(wholeBranch);
  const breakAt = branch.findLastIndex((entry) => entry === setup || entry === compaction);
  const lastBreak = branch[breakAt] ?? setup;
  const cache = built.get(lastBreak) ?? new WeakMap<Entry, ModelMessage[]>();
  built.set(lastBreak, cache);
  const messages = compaction ? [summaryMessage(compaction, wholeBranch)] : [];
  for (const [index, entry] of branch.entries()) {
    const own =
      cache.get(entry) ??
      (entry.type === "assistant"
        ? exchange(entry, resultsAfter(branch, index), index > breakAt, takesImages)
        : userSide(entry, setup));
    cache.set(entry, own);
    // A history must open with the user, also when that line of the log was lost.
    if (messages.length === 0 && own[0]?.role === "assistant") messages.push(notice("Earlier messages were lost."));
    messages.push(...own);
  }
  return messages;
}

const summaryMessages = new WeakMap<Entry, ModelMessage>();

function summaryMessage(compaction: EntryOf<"compaction">, branch: readonly Entry[]): ModelMessage {
  const known = summaryMessages.get(compaction);
  if (known) return known;
  const text = [
    SUMMARY_OPENING,
    ...compaction.quotes.map((quote) => `The user wrote:\n${quote}`),
    `Notes on the work so far:\n${compaction.notes}`,
    ...workInHand(branch.slice(0, branch.indexOf(compaction))),
  ];
  const message = framed("summary", `\n${text.join("\n\n")}\n`);
  summaryMessages.set(compaction, message);
  return message;
}

function userSide(entry: Entry, { takesImages, system }: EntryOf<"setup">): ModelMessage[] {
  if (entry.type === "user") return [{ role: "user", content: sendable(entry.content.map(unfolded), takesImages) }];
  if (entry.type === "result" && entry.byUser) {
    const command = entry.view?.kind === "command" ? entry.view.command : "";
    return [framed("user-command", `\n$ ${command}\n${textOf(entry.content)}\n`)];
  }
  if (entry.type === "context") {
    return system.includes(entry.whileSystemHas ?? "") ? [framed(entry.source, `\n${entry.text}\n`)] : [];
  }
  const told = noticeForModel(entry);
  return told ? [notice(told)] : [];
}

function notice(text: string): ModelMessage {
  return framed("notice", text);
}

function framed(tag: string, text: string): ModelMessage {
  return { role: "user", content: [frame(tag, text)] };
}

function unfolded(part: UserPart): ContentPart {
  if (part.type !== "attachment") return part;
  if (part.kind === "paste") return { type: "text", text: part.text };
  return frame("attached", part.kind === "file" ? `\n(${part.name})\n${part.text}\n` : `\n${part.text}\n`);
}

function frame(tag: string, text: string): ContentPart {
  // Text that closed its own frame could pass for the user's words.
  const inner = text.toWellFormed().replace(new RegExp(`</(?=\\s*${tag})`, "gi"), "<\\/");
  return { type: "text", text: `<${tag}>${inner}</${tag}>` };
}

/** A reply together with the results of its calls. */
function exchange(
  reply: EntryOf<"assistant">,
  results: Map<string, EntryOf<"result">>,
  sinceBreak: boolean,
  takesImages: boolean,
): ModelMessage[] {
  if (reply.stop === "failed") return [];
  const parts = reply.parts.flatMap((part) => replayed(part, sinceBreak && reply.stop !== "aborted"));
  if (parts.every((part) => part.type === "reasoning")) return [];
  const answers = callsOf(parts).map((call): ToolResult => {
    const result = results.get(call.id);
    const content = result ? sendable(result.content, takesImages) : [{ type: "text" as const, text: LOST_RESULT }];
    return { callId: call.id, content, isError: result?.status !== "ok" };
  });
  const said: ModelMessage = { role: "assistant", parts };
  return answers.length > 0 ? [said, { role: "results", results: answers }] : [said];
}

/** Signatures bind to all that came before them, so nothing signed may outlive a break. */
function replayed(part: ReplyPart, verbatim: boolean): ReplyPart[] {
  if (part.type === "text" && part.text.trim() === "") return [];
  if (part.type === "reasoning") return verbatim ? [part] : [];
  const native = verbatim ? part.native : undefined;
  if (part.type === "text") return [{ ...part, native, text: part.text.toWellFormed() }];
  return [{ ...part, native, arguments: part.arguments.toWellFormed() }];
}

function sendable(content: ContentPart[], takesImages: boolean): ContentPart[] {
  const parts = content.flatMap((part): ContentPart[] => {
    if (part.type === "image") return [takesImages ? part : { type: "text", text: "[An image that you cannot see]" }];
    return part.text.trim() === "" ? [] : [{ type: "text", text: part.text.toWellFormed() }];
  });
  return parts.length > 0 ? parts : [{ type: "text", text: "(empty)" }];
}

function resultsAfter(branch: readonly Entry[], index: number): Map<string, EntryOf<"result">> {
  const results = new Map<string, EntryOf<"result">>();
  for (let next = index + 1; next < branch.length && branch[next]?.type !== "assistant"; next++) {
    const entry = branch[next];
    if (entry?.type === "result") results.set(entry.callId, entry);
  }
  return results;
}

export function callsOf(parts: readonly ReplyPart[]): ToolCall[] {
  return parts.filter((part) => part.type === "toolCall");
}
