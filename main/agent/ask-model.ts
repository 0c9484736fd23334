import { setTimeout as sleep } from "node:timers/promises";
import type { EntryOf } from "../protocol/entries.ts";
import type { ReplyPart } from "../protocol/messages.ts";
import { type Model, type ModelRequest, ProviderError, type Reply } from "../providers/provider.ts";
import { buildMessages, callsOf } from "./context.ts";
import type { Transcript } from "./transcript.ts";

const MAX_ATTEMPTS = 6;
const FIRST_DELAY_MS = 250;
/** A server that asks for a longer wait than this is better reported than waited for. */
const MAX_DELAY_MS = 5 * 60_000;

/** Streams one reply into the transcript and records it. This is the only layer that retries. */
export async function askModel(
  transcript: Transcript,
  model: Model,
  setup: EntryOf<"setup">,
  signal: AbortSignal,
): Promise<Reply> {
  const request: ModelRequest = {
    model: model.id,
    system: setup.system,
    tools: setup.tools,
    messages: buildMessages(transcript.state.entries, setup),
    cacheKey: transcript.state.id,
    loadImage: (image) => transcript.images.base64(image.id),
  };
  for (let attempt = 1; ; attempt++) {
    let reply: Reply;
    try {
      reply = await model.provider.stream(request, (delta) => transcript.emit({ type: "delta", delta }), signal);
    } catch (error) {
      const delay = signal.aborted ? undefined : retryDelay(error, attempt);
      if (delay === undefined || !(error instanceof ProviderError)) {
        keepPartialReply(transcript, model, signal.aborted ? "aborted" : "failed");
        throw error;
      }
      transcript.emit({ type: "replyDiscarded" });
      const resumesAt = Date.now() + delay;
      transcript.setStatus({ retry: { attempt, maxAttempts: MAX_ATTEMPTS, reason: error.message, resumesAt } });
      await sleep(delay, undefined, { signal }).finally(() => transcript.setStatus({ retry: null }));
      continue;
    }
    const parts = withUniqueCallIds(reply.parts, transcript);
    transcript.append({ type: "assistant", model: model.ref, ...reply, parts });
    return { ...reply, parts };
  }
}

function retryDelay(error: unknown, attempt: number): number | undefined {
  if (!(error instanceof ProviderError) || error.kind !== "transient" || attempt >= MAX_ATTEMPTS) return undefined;
  const delay = error.retryAfterMs ?? FIRST_DELAY_MS * 2.5 ** (attempt - 1) * (1 + Math.random() / 4);
  return delay <= MAX_DELAY_MS ? delay : undefined;
}

/** What the user has already read stays. Half-written calls do not. */
function keepPartialReply(transcript: Transcript, model: Model, stop: "aborted" | "failed"): void {
  const parts = transcript.state.reply.flatMap(({ type, text }) =>
    type !== "toolCall" && text ? [{ type, text }] : [],
  );
  if (parts.length > 0) transcript.append({ type: "assistant", model: model.ref, parts, stop });
  else transcript.emit({ type: "replyDiscarded" });
}

/** Some servers number the calls of every reply from 0, or give them no id. */
function withUniqueCallIds(parts: ReplyPart[], transcript: Transcript): ReplyPart[] {
  const earlier = transcript.state.entries.flatMap((entry) => (entry.type === "assistant" ? callsOf(entry.parts) : []));
  const taken = new Set(["", ...earlier.map((call) => call.id)]);
  return parts.map((part) => {
    if (part.type !== "toolCall") return part;
    let id = part.id;
    for (let serial = taken.size; taken.has(id); serial++) id = `call${String(serial).padStart(5, "0")}`;
    taken.add(id);
    return { ...part, id };
  });
}
