import type {
  ContentBlockParam,
  ImageBlockParam,
  MessageParam,
  TextBlockParam,
} from "@anthropic-ai/sdk/resources/messages";
import type { ContentPart, ReplyPart } from "../protocol/messages.ts";
import type { ModelMessage, ModelRequest } from "./provider.ts";
import { NO_CONTENT, wireCall, wireCallId } from "./wire.ts";

const CALL_ID = /^[\w-]{1,64}$/;
const PLACEHOLDER: TextBlockParam = { type: "text", text: NO_CONTENT };

export function toAnthropicMessages(message: ModelMessage, request: ModelRequest): MessageParam[] {
  if (message.role === "user") return [{ role: "user", content: contentBlocks(message.content, request) }];
  if (message.role === "assistant") return [{ role: "assistant", content: replyBlocks(message.parts) }];
  const content = message.results.map(
    (result): ContentBlockParam => ({
      type: "tool_result",
      tool_use_id: wireCallId(result.callId, CALL_ID),
      content: contentBlocks(result.content, request),
      ...(result.isError && { is_error: true }),
    }),
  );
  return [{ role: "user", content }];
}

/** The API refuses a text block that holds only white space. */
function textBlocks(text: string): TextBlockParam[] {
  return text.trim() ? [{ type: "text", text }] : [];
}

function contentBlocks(content: ContentPart[], request: ModelRequest): (TextBlockParam | ImageBlockParam)[] {
  const blocks = content.flatMap((part): (TextBlockParam | ImageBlockParam)[] => {
    if (part.type === "text") return textBlocks(part.text);
    return [{ type: "image", source: { type: "base64", media_type: part.mediaType, data: request.loadImage(part) } }];
  });
  return blocks.length > 0 ? blocks : [PLACEHOLDER];
}

function replyBlocks(parts: ReplyPart[]): ContentBlockParam[] {
  const blocks = parts.flatMap(replyBlock);
  const last = blocks.at(-1)?.type;
  // A message may not end in thinking, as one that was cut off does.
  return last === "text" || last === "tool_use" ? blocks : [...blocks, PLACEHOLDER];
}

function replyBlock(part: ReplyPart): ContentBlockParam[] {
  if (part.type === "text") return textBlocks(part.text);
  if (part.type === "toolCall") {
    const call = wireCall(part);
    return [{ type: "tool_use", id: wireCallId(part.id, CALL_ID), name: call.name, input: JSON.parse(call.arguments) }];
  }
  const { signature, redacted } = part.native ?? {};
  if (typeof redacted === "string") return [{ type: "redacted_thinking", data: redacted }];
  return typeof signature === "string" ? [{ type: "thinking", thinking: part.text, signature }] : [];
}
