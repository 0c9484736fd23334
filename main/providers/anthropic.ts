import { BaseAnthropic } from "@anthropic-ai/sdk/client";
import type { Stream } from "@anthropic-ai/sdk/core/streaming";
import type {
  ContentBlock,
  MessageCreateParamsStreaming,
  MessageDeltaUsage,
  OutputConfig,
  RawContentBlockDelta,
  RawMessageStreamEvent,
} from "@anthropic-ai/sdk/resources/messages";
import type { ReplyPart, Usage } from "../protocol/messages.ts";
import { toAnthropicMessages } from "./anthropic-history.ts";
import { type Endpoint, isHostedAt, modelSettingsFor } from "./endpoint.ts";
import { ServerError } from "./errors.ts";
import { ask, streamReply } from "./exchange.ts";
import { readModelList } from "./model-list.ts";
import type { ModelRequest, Provider, Reply } from "./provider.ts";
import { ReplyBuilder } from "./reply-builder.ts";
import { bearer, clientOptions, streamOptions } from "./transport.ts";
import { createBodyEncoder } from "./wire.ts";

const DEFAULT_MAX_TOKENS = 32_000;
/** Claude 4.6 and later. */
const THINKS_ADAPTIVELY = /claude-[a-z]+-(4[-.][6-9]|[5-9]|\d\d)\b/;
const CACHED = { type: "ephemeral" } as const;
const STOPS: Record<string, Reply["stop"]> = {
  max_tokens: "length",
  model_context_window_exceeded: "length",
  pause_turn: "pause",
  refusal: "refusal",
};

export function createProvider(endpoint: Endpoint): Provider {
  const client = new BaseAnthropic({
    ...clientOptions(endpoint, authHeaders(endpoint)),
    streamIdleTimeout: null,
    openTelemetry: false,
  });
  const encode = createBodyEncoder("messages", toAnthropicMessages);
  return {
    async stream(request, onDelta, signal) {
      const body = encode(request, parameters(request, endpoint));
      const reply = new ReplyBuilder(onDelta);
      const open = (watched: AbortSignal) =>
        client.post<Stream<RawMessageStreamEvent>>("/v1/messages", streamOptions(body, watched));
      return streamReply({ endpoint, reply, open, read: createReader(reply) }, signal);
    },
    listModels: (signal) =>
      ask(endpoint, signal, async () =>
        readModelList(await client.get("/v1/models", { query: { limit: 1000 }, signal }), endpoint),
      ),
  };
}

/** Compatible servers may know only the older header. */
function authHeaders(endpoint: Endpoint): Record<string, string> {
  if (!endpoint.apiKey || isHostedAt(endpoint, "anthropic.com")) return bearer(endpoint);
  return { ...bearer(endpoint), "x-api-key": endpoint.apiKey };
}

function parameters(request: ModelRequest, endpoint: Endpoint): Omit<MessageCreateParamsStreaming, "messages"> {
  const {
    maxTokens = DEFAULT_MAX_TOKENS,
    effort,
    reasoning = THINKS_ADAPTIVELY.test(request.model),
  } = modelSettingsFor(endpoint, request);
  const tools = request.tools.map(({ name, description, parameters }) => ({
    name,
    description,
    input_schema: { ...parameters, type: "object" as const },
    // Otherwise a long file arrives in one piece, after minutes of what looks like a dead stream.
    ...(isHostedAt(endpoint, "anthropic.com") && { eager_input_streaming: true }),
  }));
  return {
    model: request.model,
    stream: true,
    max_tokens: maxTokens,
    // This marks the end of the history without touching it. The mark on the system prompt serves new conversations.
    cache_control: CACHED,
    ...(reasoning && { thinking: { type: "adaptive", display: "summarized" } }),
    ...(effort && { output_config: { effort: effort as OutputConfig["effort"] } }),
    ...(tools.length > 0 && { tools }),
    ...(request.system && { system: [{ type: "text", text: request.system, cache_control: CACHED }] }),
  };
}

function createReader(reply: ReplyBuilder): (event: RawMessageStreamEvent) => void {
  const parts = new Map<number, ReplyPart>();
  let stopReason = "";
  return (event) => {
    if (event.type === "message_start") reply.usage = addUsage(reply.usage, event.message?.usage);
    if (event.type === "content_block_start") {
      const part = toPart(event.content_block);
      if (part) parts.set(event.index, reply.add(part));
    }
    if (event.type === "content_block_delta") readDelta(reply, parts.get(event.index), event.delta);
    if (event.type === "message_delta") {
      stopReason = event.delta.stop_reason ?? stopReason;
      reply.usage = addUsage(reply.usage, event.usage);
    }
    if (event.type === "message_stop") {
      if (stopReason === "schema_enforcement_failed")
        throw new ServerError("The reply did not match the tools' schemas.");
      reply.stop = STOPS[stopReason] ?? "end";
    }
  };
}

function toPart(block: ContentBlock): ReplyPart | undefined {
  switch (block.type) {
    case "text":
      return { type: "text", text: block.text ?? "" };
    case "thinking":
      return {
        type: "reasoning",
        text: block.thinking ?? "",
        ...(block.signature && { native: { signature: block.signature } }),
      };
    case "redacted_thinking":
      return { type: "reasoning", text: "", native: { redacted: block.data } };
    case "tool_use": {
      // Some compatible servers send the whole input here, and no deltas.
      const input = JSON.stringify(block.input ?? {});
      return { type: "toolCall", id: block.id, name: block.name, arguments: input === "{}" ? "" : input };
    }
    default:
      return undefined;
  }
}

function readDelta(reply: ReplyBuilder, part: ReplyPart | undefined, delta: RawContentBlockDelta): void {
  if (delta.type === "text_delta") reply.append(part, delta.text);
  if (delta.type === "thinking_delta") reply.append(part, delta.thinking);
  if (delta.type === "input_json_delta") reply.append(part, delta.partial_json);
  if (delta.type === "signature_delta" && part) part.native = { signature: delta.signature };
}

/** Counts are totals so far, and a later event may leave some out. */
function addUsage(known: Usage | undefined, counts: Partial<MessageDeltaUsage> | undefined): Usage | undefined {
  if (!counts) return known;
  return {
    input: counts.input_tokens ?? known?.input ?? 0,
    output: counts.output_tokens ?? known?.output ?? 0,
    cacheRead: counts.cache_read_input_tokens ?? known?.cacheRead ?? 0,
    cacheWrite: counts.cache_creation_input_tokens ?? known?.cacheWrite ?? 0,
  };
}
