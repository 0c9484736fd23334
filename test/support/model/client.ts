import { onTestFinished } from "vitest";
import type { ReplyDelta } from "../../../main/protocol/messages.ts";
import { type Endpoint, normalizeBaseUrl } from "../../../main/providers/endpoint.ts";
import { loadProvider } from "../../../main/providers/load.ts";
import type { ModelMessage, ModelRequest, ProviderError } from "../../../main/providers/provider.ts";
import { type Api, startModel } from "./index.ts";

export const KEY = "sk-test-0123456789";
export const PIXEL = "iVBORw0KGgo=";
const READ = {
  name: "read",
  description: "Reads a file",
  parameters: { type: "object", properties: { path: { type: "string" } } },
};

export const user = (text: string): ModelMessage => ({ role: "user", content: [{ type: "text", text }] });

/** A reply as history, with a result for each of its calls. */
export function answered(parts: Extract<ModelMessage, { role: "assistant" }>["parts"], text = "done"): ModelMessage[] {
  const calls = parts.filter((part) => part.type === "toolCall");
  const results = calls.map((call) => ({
    callId: call.id,
    content: [{ type: "text" as const, text }],
    isError: false,
  }));
  return [{ role: "assistant", parts }, ...(calls.length > 0 ? [{ role: "results" as const, results }] : [])];
}

/** Drives one adapter directly. */
export async function connect(api: Api, url: string, settings: Partial<Endpoint> = {}) {
  const provider = await loadProvider({
    id: "test",
    api,
    baseUrl: normalizeBaseUrl(api, url),
    apiKey: KEY,
    ...settings,
  });
  const deltas: ReplyDelta[] = [];
  const send = (
    messages = [user("Hello")],
    more: Partial<ModelRequest> = {},
    signal = new AbortController().signal,
  ) => {
    const request = {
      model: "scripted",
      system: "Be brief.",
      tools: [READ],
      messages,
      cacheKey: "c1",
      loadImage: () => PIXEL,
      ...more,
    };
    return provider.stream(request, (delta) => deltas.push(delta), signal);
  };
  const failure = (): Promise<ProviderError> =>
    send().then(
      (reply) => Promise.reject(new Error(`Expected a failure, got ${JSON.stringify(reply)}`)),
      (error) => error,
    );
  return { provider, deltas, send, failure };
}

/** A scripted model that closes with the test, and an adapter aimed at it. */
export async function scripted(
  api: Api,
  script: Parameters<typeof startModel>[0],
  options?: Parameters<typeof startModel>[1],
  settings?: Partial<Endpoint>,
) {
  const model = await startModel(script, options);
  onTestFinished(model.close);
  return { model, ...(await connect(api, model.url, settings)) };
}
