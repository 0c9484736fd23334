import type { Endpoint } from "./endpoint.ts";
import type { Provider } from "./provider.ts";

const ADAPTERS = {
  anthropic: () => import("./anthropic.ts"),
  "openai-responses": () => import("./openai-responses.ts"),
  "openai-chat": () => import("./openai-chat.ts"),
};

/** Loads the adapter and its SDK. Makes no connection. */
export async function loadProvider(endpoint: Endpoint): Promise<Provider> {
  const { createProvider } = await ADAPTERS[endpoint.api]();
  return createProvider(endpoint);
}
