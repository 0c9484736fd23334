import type { ContentPart, ImagePart, ToolCall } from "../protocol/messages.ts";
import { hashOf } from "../system/hash.ts";
import { parseJson } from "../system/json.ts";
import type { ModelMessage, ModelRequest } from "./provider.ts";

/** Stands in where an API refuses empty content. */
export const NO_CONTENT = "(empty)";

const SURROGATE_ESCAPES = /\\\\|\\ud[89ab]..\\ud[c-f]..|(\\ud[89a-f]..)/gi;
const CLOSE = Buffer.from("]}");

/** Servers refuse JSON that holds half of a surrogate pair, which cutting a string can leave behind. */
function withoutLoneSurrogates(json: string): string {
  if (!/\\ud/i.test(json)) return json;
  return json.replace(SURROGATE_ESCAPES, (found, lone) => (lone ? "\\ufffd" : found));
}

const toJson = (value: unknown) => withoutLoneSurrogates(JSON.stringify(value));

/**
 * Makes request bodies with the history last, so that each extends the one before byte for byte.
 * A message is converted and encoded once, which keeps a step's cost apart from the length of the conversation.
 */
export function createBodyEncoder<Item>(
  field: string,
  convert: (message: ModelMessage, request: ModelRequest) => Item[],
) {
  const encoded = new WeakMap<ModelMessage, Buffer>();

  function encode(message: ModelMessage, request: ModelRequest): Buffer {
    const bytes = encoded.get(message) ?? Buffer.from(`,${toJson(convert(message, request)).slice(1, -1)}`);
    encoded.set(message, bytes);
    return bytes;
  }

  return (request: ModelRequest, parameters: object, leading: Item[] = []): Buffer[] => {
    const head = Buffer.from(toJson({ ...parameters, [field]: leading }).slice(0, -CLOSE.length));
    const history = request.messages.map((message, index) => {
      const needsComma = index > 0 || leading.length > 0;
      return needsComma ? encode(message, request) : encode(message, request).subarray(1);
    });
    return [head, ...history, CLOSE];
  };
}

/** An id from another provider that this one would refuse is replaced, the same way for a call and its result. */
export function wireCallId(id: string, allowed: RegExp): string {
  return allowed.test(id) ? id : `call_${hashOf(id, 32)}`;
}

/** A model can invent a name or write arguments that no API takes back. The call's result says what was wrong. */
export function wireCall(call: ToolCall): { name: string; arguments: string } {
  return {
    name: call.name.replace(/[^\w-]/g, "_").slice(0, 64) || "unnamed",
    arguments: isJsonObject(call.arguments) ? withoutLoneSurrogates(call.arguments) : "{}",
  };
}

function isJsonObject(text: string): boolean {
  return text.trimStart().startsWith("{") && parseJson(text) !== undefined;
}

export function joinText(content: ContentPart[]): string {
  const text = content.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n\n");
  return text.trim() ? text : NO_CONTENT;
}

export function hasImages(content: ContentPart[]): boolean {
  return content.some((part) => part.type === "image");
}

export function dataUrl(image: ImagePart, request: ModelRequest): string {
  return `data:${image.mediaType};base64,${request.loadImage(image)}`;
}
