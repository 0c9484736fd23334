import type {
  Response,
  ResponseCreateParamsStreaming,
  ResponseOutputItem,
  ResponseStreamEvent,
} from "openai/resources/responses/responses";
import type { ReasoningEffort } from "openai/resources/shared";
import type { ReplyPart } from "../protocol/messages.ts";
import { type Endpoint, modelSettingsFor } from "./endpoint.ts";
import { readServerError } from "./errors.ts";
import { streamReply } from "./exchange.ts";
import { createOpenAiClient, toUsage } from "./openai-client.ts";
import type { ModelRequest, Provider, Reply } from "./provider.ts";
import { ReplyBuilder } from "./reply-builder.ts";
import { toInputItems } from "./responses-history.ts";
import { createBodyEncoder } from "./wire.ts";

const REASONING_MODEL = /^(o\d|gpt-([5-9]|\d\d\b(?!-turbo)))(?!.*chat)/;
const PARAGRAPH_BREAK = "\n\n";

export function createProvider(endpoint: Endpoint): Provider {
  const client = createOpenAiClient(endpoint);
  const encode = createBodyEncoder("input", toInputItems);
  return {
    listModels: client.listModels,
    async stream(request, onDelta, signal) {
      const body = encode(request, parameters(request, endpoint));
      const reply = new ReplyBuilder(onDelta);
      const open = (watched: AbortSignal) => client.stream<ResponseStreamEvent>("/responses", body, watched);
      return streamReply({ endpoint, reply, open, read: createReader(reply) }, signal);
    },
  };
}

function parameters(request: ModelRequest, endpoint: Endpoint): ResponseCreateParamsStreaming {
  const { maxTokens, effort, reasoning = REASONING_MODEL.test(request.model) } = modelSettingsFor(endpoint, request);
  return {
    model: request.model,
    stream: true,
    store: false,
    prompt_cache_key: request.cacheKey.slice(0, 64),
    max_output_tokens: maxTokens,
    ...((reasoning || effort) && {
      reasoning: { effort: effort as ReasoningEffort, summary: reasoning ? "auto" : undefined },
    }),
    instructions: request.system || undefined,
    ...(request.tools.length > 0 && {
      tools: request.tools.map((tool) => ({ type: "function", ...tool, strict: false })),
    }),
  };
}

function createReader(reply: ReplyBuilder): (event: ResponseStreamEvent) => void {
  // Keyed by position, or by id for llama.cpp, which sends no positions.
  const parts = new Map<number | string | undefined, ReplyPart>();

  function readItem(item: ResponseOutputItem, position: number | undefined, done: boolean): void {
    const key = position ?? item.id;
    const known =
      parts.get(key) ??
      reply.parts.find(
        (part) => part.type === "toolCall" && "call_id" in item && part.id === item.call_id && position === undefined,
      );
    const part = toPart(item, done);
    if (part) parts.set(key, known ? Object.assign(known, part) : reply.add(part));
  }

  function readEnd(response: Response, stop: Reply["stop"]): void {
    if (reply.parts.length === 0) response.output?.forEach((item, position) => void readItem(item, position, true));
    const { usage } = response;
    if (usage) reply.usage = toUsage(usage.input_tokens, usage.output_tokens, usage.input_tokens_details);
    reply.stop = stop;
  }

  return (event) => {
    switch (event.type) {
      case "response.output_item.added":
        return readItem(event.item, event.output_index, false);
      case "response.output_item.done":
        return readItem(event.item, event.output_index, true);
      case "response.reasoning_summary_part.added":
        return reply.append(parts.get(event.output_index), event.summary_index > 0 ? PARAGRAPH_BREAK : "");
      case "response.output_text.delta":
      case "response.refusal.delta":
      case "response.reasoning_text.delta":
      case "response.reasoning_summary_text.delta":
      case "response.function_call_arguments.delta":
        return reply.append(parts.get(event.output_index ?? event.item_id) ?? reply.parts.at(-1), event.delta);
      case "response.completed":
      case "response.incomplete":
        return readEnd(event.response, stopOf(event.response, event.type === "response.incomplete"));
      case "response.failed":
        throw readServerError(event.response.error);
      case "error":
        throw readServerError(event);
    }
  };
}

function stopOf(response: Response, incomplete: boolean): Reply["stop"] {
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
