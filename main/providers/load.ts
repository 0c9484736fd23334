import { setImmediate as yieldToEvents } from "node:timers/promises";
import type { Endpoint } from "./endpoint.ts";
import type { Provider } from "./provider.ts";

const ADAPTERS = {
  anthropic: () => import("./anthropic.ts"),
  "openai-responses": () => import("./openai-responses.ts"),
  "openai-chat": () => import("./openai-chat.ts"),
};

/** Loads the adapter and its SDK. Makes no connection. */
export async function loadProvider(endpoint: Endpoint): Promise<Provider> {
  // The SDKs use Node's `fetch` classes. Loaded in one go with them, these would hold up the process too long.
  await yieldToEvents();
  void globalThis.Response;
  await yieldToEvents();
  const { createProvider } = await ADAPTERS[endpoint.api]();
  await yieldToEvents();
  return createProvider(endpoint);
}
