import type { Response, ResponseOutputItem, ResponseStreamEvent } from "openai/resources/responses/responses";
import type { ReplyPart } from "../protocol/messages.ts";
import { readServerError } from "./errors.ts";
import { toUsage } from "./openai-client.ts";
import type { Reply } from "./provider.ts";
import type { ReplyBuilder } from "./reply-builder.ts";

const PARAGRAPH_BREAK = "\n\n";

/** How an event names its item. llama.cpp sends no positions, and the simplest servers no ids either. */
interface Place {
  output_index?: number;
  item_id?: string;
}

export class ResponsesReader {
  readonly #named = new Map<number | string, ReplyPart>();
  /** The newest part, until its item is done. */
  #open: ReplyPart | undefined;

  constructor(private readonly reply: ReplyBuilder) {}

  read(event: ResponseStreamEvent) {
    switch (event.type) {
      case "response.output_item.added":
        return this.#readItem(event.item, event.output_index, false);
      case "response.output_item.done":
        return this.#readItem(event.item, event.output_index, true);
      case "response.reasoning_summary_part.added":
        return this.#append(event, "reasoning", event.summary_index > 0 ? PARAGRAPH_BREAK : "");
      case "response.reasoning_text.delta":
      case "response.reasoning_summary_text.delta":
        return this.#append(event, "reasoning", event.delta);
      case "response.output_text.delta":
      case "response.refusal.delta":
        return this.#append(event, "text", event.delta);
      case "response.function_call_arguments.delta":
        return this.reply.append(this.#find(event, "toolCall"), event.delta);
      case "response.function_call_arguments.done":
        return this.#fillArguments(this.#find(event, "toolCall"), event.arguments);
      case "response.completed":
      case "response.incomplete":
        return this.#readEnd(event.response ?? {}, event.type === "response.incomplete");
      case "response.failed":
        throw readServerError(event.response.error);
      case "error":
        throw readServerError(event);
    }
  }

  #find({ output_index, item_id }: Place, type: ReplyPart["type"]): ReplyPart | undefined {
    return [this.#named.get(output_index ?? item_id ?? ""), this.#open].find((part) => part?.type === type);
  }

  #findCall(id: string, position: number | undefined): ReplyPart | undefined {
    const candidates = position === undefined ? this.reply.parts : [this.#named.get(position)];
    return candidates.find((part) => part?.type === "toolCall" && part.id === id);
  }

  #append(place: Place, type: "text" | "reasoning", text: string): void {
    this.reply.append(this.#find(place, type) ?? this.#add({ type, text: "" }, place), text);
  }

  #add(part: ReplyPart, { output_index, item_id }: Place): ReplyPart {
    const name = output_index ?? item_id;
    if (name !== undefined) this.#named.set(name, part);
    this.#open = this.reply.add(part);
    return part;
  }

  #fillArguments(call: ReplyPart | undefined, written: string): void {
    if (call?.type === "toolCall" && call.arguments === "") this.reply.append(call, written);
  }

  #readItem(item: ResponseOutputItem, position: number | undefined, done: boolean): void {
    const part = toPart(item, done);
    if (!part) return;
    const place = { output_index: position, item_id: item.id };
    const known = part.type === "toolCall" ? this.#findCall(part.id, position) : this.#find(place, part.type);
    if (done && known) Object.assign(known, part);
    else this.#add(part, place);
    if (done) this.#open = undefined;
  }

  #readEnd(response: Partial<Response>, incomplete: boolean): void {
    const { output, usage } = response;
    const streamed = this.reply.parts.some((part) => (part.type === "toolCall" ? part.arguments : part.text));
    if (!streamed) for (const [position, item] of (output ?? []).entries()) this.#readItem(item, position, true);
    if (usage) this.reply.usage = toUsage(usage.input_tokens, usage.output_tokens, usage.input_tokens_details);
    this.reply.stop = stopOf(response, incomplete);
  }
}

function stopOf(response: Partial<Response>, incomplete: boolean): Reply["stop"] {
  if (!incomplete && response.status !== "incomplete") return "end";
  return response.incomplete_details?.reason === "content_filter" ? "refusal" : "length";
}

function toPart(item: ResponseOutputItem, done: boolean): ReplyPart | undefined {
  switch (item.type) {
    case "message": {
      const text = (item.content ?? [])
        .map((piece) => (piece.type === "refusal" ? piece.refusal : piece.text))
        .join("");
      return { type: "text", text, native: { id: item.id, phase: item.phase } };
    }
    case "function_call":
      return {
        type: "toolCall",
        id: item.call_id,
        name: item.name,
        arguments: item.arguments ?? "",
        native: { id: item.id },
      };
    case "reasoning": {
      const pieces = item.summary?.length ? item.summary : (item.content ?? []);
      // Until the item is done, its encrypted content may be partial.
      return {
        type: "reasoning",
        text: pieces.map((piece) => piece.text).join(PARAGRAPH_BREAK),
        native: done ? { ...item } : undefined,
      };
    }
    default:
      return undefined;
  }
}
