import type { ChatCompletionChunk } from "openai/resources/chat/completions";
import type { ReplyPart, ToolCall } from "../protocol/messages.ts";
import { readServerError } from "./errors.ts";
import { toUsage } from "./openai-client.ts";
import type { Reply } from "./provider.ts";
import type { ReplyBuilder } from "./reply-builder.ts";

type CallFragment = Partial<ChatCompletionChunk.Choice.Delta.ToolCall> & { extra_content?: unknown };

/** OpenRouter's record of reasoning, which arrives in fragments. */
interface ReasoningDetail {
  type?: string;
  index?: number;
  text?: string;
  summary?: string;
  signature?: string;
}

interface Delta extends Pick<ChatCompletionChunk.Choice.Delta, "content" | "refusal"> {
  tool_calls?: CallFragment[];
  reasoning_content?: string | null;
  reasoning?: string | null;
  reasoning_details?: ReasoningDetail[];
}

/** A chunk as compatible servers send it, with more fields and fewer guarantees than OpenAI's. */
export interface Chunk extends Pick<ChatCompletionChunk, "usage"> {
  choices?: { delta?: Delta; finish_reason?: string | null; error?: unknown }[];
}

const REASONING_FIELDS = ["reasoning_content", "reasoning"] as const;
const STOPS: Record<string, Reply["stop"]> = {
  length: "length",
  model_length: "length",
  max_tokens: "length",
  content_filter: "refusal",
};
const FAILED = /error|abort|insufficient_system_resource|malformed/i;

export class ChatReader {
  #text?: ReplyPart;
  #reasoning?: Extract<ReplyPart, { type: "reasoning" }>;
  readonly #details: ReasoningDetail[] = [];
  readonly #calls = new Map<number | undefined, ToolCall>();
  #lastCall?: ToolCall;
  #givesFinishReasons = false;

  constructor(private readonly reply: ReplyBuilder) {}

  read({ choices, usage }: Chunk): void {
    if (usage) this.reply.usage = toUsage(usage.prompt_tokens, usage.completion_tokens, usage.prompt_tokens_details);
    const { delta, finish_reason: finish, error } = choices?.[0] ?? {};
    if (error || FAILED.test(finish ?? "")) throw readServerError(error ?? `The reply ended with "${finish}".`);
    if (delta) this.#readDelta(delta);
    if (finish) this.reply.stop = STOPS[finish] ?? "end";
    this.#givesFinishReasons ||= finish !== undefined;
  }

  /** The end of the reply, for a simple server whose chunks have no finish reason, not even a null one. */
  readDone(): void {
    if (!this.#givesFinishReasons && this.reply.parts.length > 0) this.reply.stop = "end";
  }

  #readDelta(delta: Delta): void {
    this.#readReasoning(delta);
    const text = delta.content || delta.refusal;
    if (text) {
      this.#text ??= this.reply.add({ type: "text", text: "" });
      this.reply.append(this.#text, text);
    }
    for (const fragment of delta.tool_calls ?? []) this.#readCall(fragment);
  }

  /** An empty string counts: a server that sent the field may demand it back. */
  #readReasoning(delta: Delta): void {
    const field = REASONING_FIELDS.find((name) => delta[name]) ?? REASONING_FIELDS.find((name) => delta[name] === "");
    if (!field && !delta.reasoning_details?.length) return;
    this.#reasoning ??= this.reply.add({ type: "reasoning", text: "" });
    if (field && !this.#reasoning.text) this.#reasoning.native = { ...this.#reasoning.native, field };
    if (field) this.reply.append(this.#reasoning, delta[field]);
    for (const detail of delta.reasoning_details ?? []) mergeDetail(this.#details, detail);
    if (this.#details.length > 0) this.#reasoning.native = { ...this.#reasoning.native, details: this.#details };
  }

  #readCall({ index, id, function: piece, extra_content }: CallFragment): void {
    const name = piece?.name ?? "";
    let call = typeof index === "number" ? this.#calls.get(index) : this.#lastCall;
    // Gemini sends whole calls, with no index or the same one for all.
    const startsAnother = name && call?.name && (id ? id !== call.id : typeof index !== "number");
    if (!call || startsAnother) call = this.reply.add({ type: "toolCall", id: "", name, arguments: "" } as ToolCall);
    call.id ||= id ?? "";
    call.name ||= name;
    if (extra_content) call.native = { extra_content };
    const written: unknown = piece?.arguments ?? "";
    this.reply.append(call, typeof written === "string" ? written : JSON.stringify(written));
    this.#calls.set(index, call);
    this.#lastCall = call;
  }
}

function mergeDetail(details: ReasoningDetail[], next: ReasoningDetail): void {
  const last = details.at(-1);
  const continues = last && last.type === next.type && last.index === next.index && !last.signature;
  if (!continues || next.type === "reasoning.encrypted") {
    details.push({ ...next });
    return;
  }
  if (next.text) last.text = (last.text ?? "") + next.text;
  if (next.summary) last.summary = (last.summary ?? "") + next.summary;
  if (next.signature) last.signature = next.signature;
}
