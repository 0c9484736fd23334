import type { ResponseInputContent, ResponseInputItem } from "openai/resources/responses/responses";
import type { ContentPart, ReplyPart } from "../protocol/messages.ts";
import type { ModelMessage, ModelRequest } from "./provider.ts";
import { dataUrl, hasImages, joinText, NO_CONTENT, wireCall, wireCallId } from "./wire.ts";

const CALL_ID = /^[\w-]{1,64}$/;

export function toInputItems(message: ModelMessage, request: ModelRequest): ResponseInputItem[] {
  if (message.role === "user") return [{ role: "user", content: toContent(message.content, request) }];
  if (message.role === "assistant") return outputItems(message.parts);
  return message.results.map((result) => ({
    type: "function_call_output",
    call_id: wireCallId(result.callId, CALL_ID),
    output: toContent(result.content, request),
  }));
}

function toContent(content: ContentPart[], request: ModelRequest): string | ResponseInputContent[] {
  if (!hasImages(content)) return joinText(content);
  return content.map((part) =>
    part.type === "text"
      ? { type: "input_text", text: part.text }
      : { type: "input_image", image_url: dataUrl(part, request), detail: "auto" },
  );
}

function outputItems(parts: ReplyPart[]): ResponseInputItem[] {
  const said = parts.filter((part) =>
    part.type === "text" ? part.text.trim() : part.type === "toolCall" || part.native,
  );
  // A reasoning item is refused without the item that it led to.
  const answered = said.slice(0, said.findLastIndex((part) => part.type !== "reasoning") + 1);
  return answered.length > 0 ? answered.map(outputItem) : [outputItem({ type: "text", text: NO_CONTENT })];
}

/** `native` holds a whole reasoning item, and the id and phase of the others. */
function outputItem(part: ReplyPart): ResponseInputItem {
  if (part.type === "reasoning") return { ...part.native, type: "reasoning" } as ResponseInputItem;
  if (part.type === "toolCall")
    return { ...part.native, type: "function_call", call_id: wireCallId(part.id, CALL_ID), ...wireCall(part) };
  const content = [{ type: "output_text", text: part.text, annotations: [] }];
  return { ...part.native, type: "message", role: "assistant", status: "completed", content } as ResponseInputItem;
}
