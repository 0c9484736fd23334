import type { ResponseCreateParamsStreaming, ResponseStreamEvent } from "openai/resources/responses/responses";
import type { ReasoningEffort } from "openai/resources/shared";
import { type Endpoint, modelSettingsFor } from "./endpoint.ts";
import { streamReply } from "./exchange.ts";
import { createOpenAiClient } from "./openai-client.ts";
import type { ModelRequest, Provider } from "./provider.ts";
import { ReplyBuilder } from "./reply-builder.ts";
import { toInputItems } from "./responses-history.ts";
import { ResponsesReader } from "./responses-reader.ts";
import { createBodyEncoder } from "./wire.ts";

const REASONING_MODEL = /^(o\d|gpt-([5-9]|\d\d\b(?!-turbo)))(?!.*chat)/;

export function createProvider(endpoint: Endpoint): Provider {
  const client = createOpenAiClient(endpoint);
  const encode = createBodyEncoder("input", toInputItems);
  return {
    listModels: client.listModels,
    async stream(request, onDelta, signal) {
      const body = encode(request, parameters(request, endpoint));
      const reply = new ReplyBuilder(onDelta);
      const reader = new ResponsesReader(reply);
      const open = (watched: AbortSignal) => client.stream<ResponseStreamEvent>("/responses", body, watched);
      return streamReply({ endpoint, reply, open, read: (event) => reader.read(event) }, signal);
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
