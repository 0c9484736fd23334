import type { Json, RecordedMessage } from "./types.ts";

export function demand(condition: unknown, reason: string): asserts condition {
  if (!condition) throw new Error(reason);
}

export function checkToolName(name: unknown): void {
  demand(typeof name === "string" && /^[\w-]{1,64}$/.test(name), `Invalid tool name ${JSON.stringify(name)}`);
}

/** `JSON.stringify` escapes a surrogate only when it stands alone. */
export function checkSurrogates(body: Json): void {
  const withoutBackslashes = JSON.stringify(body).replaceAll("\\\\", "");
  demand(!/\\ud[89a-f]/.test(withoutBackslashes), "The request body is not valid JSON: lone surrogate in string");
}

/** Every call is answered once, before anything else is said. */
export function checkPairing(messages: RecordedMessage[]): void {
  const seen = new Set<string>();
  const open = new Set<string>();
  const demandAnswered = () => demand(open.size === 0, `Tool calls without results: ${[...open].join(", ")}`);
  demand(messages.length > 0, "At least one message is required");
  for (const message of messages) {
    if (message.role === "tool") {
      demand(open.delete(message.callId ?? ""), `No tool call found for the result ${message.callId}`);
      continue;
    }
    demandAnswered();
    demand(message.text.trim() || message.images || message.calls?.length, `Empty ${message.role} message`);
    for (const call of message.calls ?? []) {
      checkToolName(call.name);
      demand(call.id && !seen.has(call.id), `Tool call ids must be unique and not empty: "${call.id}"`);
      seen.add(call.id);
      open.add(call.id);
    }
  }
  demandAnswered();
}

/** The text and image count of a content field, which is a string or a list of blocks. */
export function readContent(content: Json): { text: string; images?: number } {
  if (!Array.isArray(content)) return { text: content ?? "" };
  const texts = content.filter((block) => typeof block.text === "string").map((block) => block.text);
  const images = content.filter((block) => block.type?.includes("image")).length;
  return { text: texts.join("\n"), ...(images > 0 && { images }) };
}

export function openAiError(status: number, message: string, code?: string): Json {
  return {
    error: { message, type: status >= 500 ? "server_error" : "invalid_request_error", param: null, code: code ?? null },
  };
}
