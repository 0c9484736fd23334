import { OpenAI } from "openai/client";
import type { Stream } from "openai/core/streaming";
import type { Usage } from "../protocol/messages.ts";
import type { Endpoint } from "./endpoint.ts";
import { ask } from "./exchange.ts";
import { readModelList } from "./model-list.ts";
import { bearer, clientOptions, streamOptions } from "./transport.ts";

/** What the two OpenAI formats share. */
export function createOpenAiClient(endpoint: Endpoint) {
  const client = new OpenAI(clientOptions(endpoint, bearer(endpoint)));
  return {
    stream: <Event>(path: string, body: Buffer[], signal: AbortSignal) =>
      client.post<Stream<Event>>(path, streamOptions(body, signal)),
    listModels: (signal: AbortSignal) =>
      ask(endpoint, signal, async () => readModelList(await client.get("/models", { signal }), endpoint)),
  };
}

/** OpenAI counts cached tokens as part of the input. */
export function toUsage(
  input = 0,
  output = 0,
  details?: { cached_tokens?: number; cache_write_tokens?: number },
): Usage {
  const cacheRead = details?.cached_tokens ?? 0;
  const cacheWrite = details?.cache_write_tokens ?? 0;
  return { input: Math.max(0, input - cacheRead - cacheWrite), output: output ?? 0, cacheRead, cacheWrite };
}
