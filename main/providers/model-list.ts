import * as z from "zod";
import type { ModelInfo } from "../protocol/methods/providers.ts";
import type { Endpoint } from "./endpoint.ts";
import { checkAddress } from "./errors.ts";
import { ProviderError } from "./provider.ts";

const tokens = z.number().positive().optional().catch(undefined);
const name = z.string().optional().catch(undefined);

const models = z.array(
  z.object({
    id: z.string(),
    display_name: name,
    name,
    // Anthropic, OpenRouter and vLLM each have their own word for the context window.
    max_input_tokens: tokens,
    context_length: tokens,
    max_model_len: tokens,
  }),
);

/** Ollama sends null when it has no models, and Together a bare array. */
const modelList = z.union([models, z.object({ data: models.nullable() }).transform((list) => list.data ?? [])]);

export function readModelList(body: unknown, endpoint: Endpoint): ModelInfo[] {
  const list = modelList.safeParse(body).data;
  if (!list) throw new ProviderError(`The answer was not a list of models. ${checkAddress(endpoint)}`, "permanent");
  return list.map((model) => ({
    id: model.id,
    label: model.display_name ?? model.name,
    contextWindow: model.max_input_tokens ?? model.context_length ?? model.max_model_len,
  }));
}
