import type { ChatCompletionContentPart, ChatCompletionMessageParam } from "openai/resources/chat/completions";
import type { ContentPart, ReplyPart, ToolCall } from "../protocol/messages.ts";
import type { ModelMessage, ModelRequest, ToolResult } from "./provider.ts";
import { dataUrl, hasImages, joinText, wireCall, wireCallId } from "./wire.ts";

/** The points on which compatible servers disagree. */
export interface Dialect {
  /** `auto` sends reasoning back in the field that it came in. */
  replayReasoning: "auto" | "always" | "never";
  images: boolean;
  /** Gemini refuses calls without a thought signature. */
  signedCalls: boolean;
}

const CALL_ID = /^.{1,40}$/;
/** Google's documented stand-in for calls that another model made. */
const FOREIGN_SIGNATURE = { google: { thought_signature: "skip_thought_signature_validator" } };
const IMAGE_LEFT_OUT: ContentPart = {
  type: "text",
  text: "[An image was left out: this model does not accept images.]",
};

export function toChatMessages(
  message: ModelMessage,
  request: ModelRequest,
  dialect: Dialect,
): ChatCompletionMessageParam[] {
  const readable = (content: ContentPart[]) =>
    content.map((part) => (part.type === "image" && !dialect.images ? IMAGE_LEFT_OUT : part));
  if (message.role === "user") return [userMessage(readable(message.content), request)];
  if (message.role === "assistant") return [assistantMessage(message.parts, dialect)];
  return resultMessages(
    message.results.map((result) => ({ ...result, content: readable(result.content) })),
    request,
  );
}

function userMessage(content: ContentPart[], request: ModelRequest): ChatCompletionMessageParam {
  if (!hasImages(content)) return { role: "user", content: joinText(content) };
  const parts = content.map(
    (part): ChatCompletionContentPart =>
      part.type === "text"
        ? { type: "text", text: part.text }
        : { type: "image_url", image_url: { url: dataUrl(part, request) } },
  );
  return { role: "user", content: parts };
}

/** A tool message holds only text, so images follow in a user message. */
function resultMessages(results: ToolResult[], request: ModelRequest): ChatCompletionMessageParam[] {
  const messages: ChatCompletionMessageParam[] = [];
  const attached: ContentPart[] = [];
  for (const { callId, content } of results) {
    const id = wireCallId(callId, CALL_ID);
    const images = content.filter((part) => part.type === "image");
    const note: ContentPart[] = images.length > 0 ? [{ type: "text", text: "[The image follows.]" }] : [];
    messages.push({ role: "tool", tool_call_id: id, content: joinText([...content, ...note]) });
    if (images.length > 0) attached.push({ type: "text", text: `Returned by tool call ${id}:` }, ...images);
  }
  return attached.length > 0 ? [...messages, userMessage(attached, request)] : messages;
}

function assistantMessage(parts: ReplyPart[], dialect: Dialect): ChatCompletionMessageParam {
  const calls = parts.filter((part) => part.type === "toolCall");
  const texts = parts.filter((part) => part.type === "text");
  return {
    role: "assistant",
    content: calls.length > 0 && !texts.some((part) => part.text.trim()) ? "" : joinText(texts),
    ...reasoningFields(parts, dialect),
    ...(calls.length > 0 && {
      tool_calls: calls.map((call, index) => toolCall(call, dialect.signedCalls && index === 0)),
    }),
  };
}

function toolCall(call: ToolCall, needsSignature: boolean) {
  return {
    id: wireCallId(call.id, CALL_ID),
    type: "function" as const,
    function: wireCall(call),
    extra_content: call.native?.extra_content ?? (needsSignature ? FOREIGN_SIGNATURE : undefined),
  };
}

function reasoningFields(parts: ReplyPart[], { replayReasoning }: Dialect): object {
  if (replayReasoning === "never") return {};
  const reasoning = parts.find((part) => part.type === "reasoning");
  const { field, details } = reasoning?.native ?? {};
  return {
    ...(replayReasoning === "always" && { reasoning_content: reasoning?.text ?? "" }),
    ...(typeof field === "string" && { [field]: reasoning?.text }),
    reasoning_details: details,
  };
}
