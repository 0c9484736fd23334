import type { Usage } from "../protocol/messages.ts";
import type { ModelSettings } from "../protocol/settings/providers.ts";
import { isLoopback } from "./endpoint.ts";
import type { Model } from "./provider.ts";

type Facts = Pick<Model, "contextWindow" | "costOf">;

/** A model's size and price: from the user's settings, or else from a table that ships with Belay. */
export async function factsOf(baseUrl: string, id: string, { contextWindow, price }: ModelSettings): Promise<Facts> {
  const listed = isLoopback(baseUrl) || (contextWindow && price) ? {} : await listedFacts(baseUrl, id);
  return {
    contextWindow: contextWindow ?? listed.contextWindow,
    costOf: price ? (usage) => costAt(price, usage) : listed.costOf,
  };
}

function costAt(price: NonNullable<ModelSettings["price"]>, usage: Usage): number {
  const { input, output, cacheRead = input, cacheWrite = input } = price;
  return (
    (usage.input * input + usage.output * output + usage.cacheRead * cacheRead + usage.cacheWrite * cacheWrite) / 1e6
  );
}

async function listedFacts(baseUrl: string, id: string): Promise<Facts> {
  const { calcPrice, findProvider } = await import("@pydantic/genai-prices");
  const provider = findProvider({ providerApiUrl: baseUrl });
  const priceOf = ({ input, output, cacheRead, cacheWrite }: Usage) => {
    const tokens = {
      input_tokens: input + cacheRead + cacheWrite,
      output_tokens: output,
      cache_read_tokens: cacheRead,
      cache_write_tokens: cacheWrite,
    };
    return provider && calcPrice(tokens, id, { provider });
  };
  const model = priceOf({ input: 0, output: 0, cacheRead: 0, cacheWrite: 0 })?.model;
  return model ? { contextWindow: model.context_window, costOf: (usage) => priceOf(usage)?.total_price } : {};
}
