import { expectCall } from "../approval/policy.ts";
import type { Retry } from "../protocol/conversation.ts";
import type { EntryOf } from "../protocol/entries.ts";
import type { ReplyDelta, ReplyPart } from "../protocol/messages.ts";
import { type Model, type ModelRequest, priced, type Reply } from "../providers/provider.ts";
import { buildMessages, callsOf } from "./context.ts";
import { withRetries } from "./retry.ts";
import type { Transcript } from "./transcript.ts";

/** Streams one reply into the transcript and records it. */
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
    effort: model.effort,
    cacheKey: transcript.state.id,
    loadImage: (image) => transcript.images.base64(image.id),
  };
  const showWait = (retry: Retry | null) => {
    if (retry) transcript.emit({ type: "replyDiscarded" });
    transcript.setStatus({ retry });
  };
  const onDelta = (delta: ReplyDelta) => {
    if (delta.name) expectCall(delta.name);
    transcript.emit({ type: "delta", delta });
  };
  const stream = () => model.provider.stream(request, onDelta, signal);
  const reply = await withRetries(stream, signal, showWait).catch((error) => {
    keepPartialReply(transcript, model, signal.aborted ? "aborted" : "failed");
    throw error;
  });
  const parts = withUniqueCallIds(reply.parts, transcript);
  transcript.append({ type: "assistant", model: model.ref, ...reply, parts, usage: priced(model, reply.usage) });
  return { ...reply, parts };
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
