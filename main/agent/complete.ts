import { randomUUID } from "node:crypto";
import type { Retry } from "../protocol/conversation.ts";
import type { Usage } from "../protocol/messages.ts";
import { textOf } from "../protocol/text.ts";
import { type Model, type ModelRequest, priced } from "../providers/provider.ts";
import { withRetries } from "./retry.ts";

interface Question {
  system: string;
  prompt: string;
  signal: AbortSignal;
  onWait?(retry: Retry | null): void;
  /** An answer that the output limit ended will do. */
  mayBeCut?: boolean;
}

/** One answer from a model, outside any conversation and without tools. */
export async function complete(
  model: Model,
  { system, prompt, signal, onWait, mayBeCut }: Question,
): Promise<{ text: string; usage?: Usage }> {
  const request: ModelRequest = {
    model: model.id,
    system: system.trim(),
    tools: [],
    messages: [{ role: "user", content: [{ type: "text", text: prompt.toWellFormed() }] }],
    cacheKey: randomUUID(),
    loadImage: () => "",
  };
  const reply = await withRetries(() => model.provider.stream(request, () => {}, signal), signal, onWait);
  if (reply.stop === "refusal") throw new Error(`${model.ref} refused.`);
  if (reply.stop !== "end" && !mayBeCut) throw new Error(`${model.ref} was cut off.`);
  return { text: textOf(reply.parts).trim(), usage: priced(model, reply.usage) };
}
