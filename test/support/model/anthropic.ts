import { createHash, type Hash } from "node:crypto";
import { demand, readContent } from "./checks.ts";
import type { Json, RecordedMessage, Server, Turn, WireFormat } from "./types.ts";

const ERROR_TYPES: Record<number, string> = {
  400: "invalid_request_error",
  401: "authentication_error",
  403: "permission_error",
  404: "not_found_error",
  413: "request_too_large",
  429: "rate_limit_error",
  529: "overloaded_error",
};
const STOP_REASONS = { end: "end_turn", length: "max_tokens", pause: "pause_turn", refusal: "refusal" };

const blocksOf = (content: Json): Json[] => (typeof content === "string" ? [{ type: "text", text: content }] : content);
const canonical = (value: Json) => JSON.stringify(value, (key, inner) => (key === "cache_control" ? undefined : inner));
const startPrefix = (body: Json, server: Server) =>
  createHash("sha256").update(canonical([server.secret, body.model, body.system, body.tools]));
const sign = (prefix: Hash, thinking: string) => prefix.copy().update(thinking).digest("base64");

function readMessage(message: Json): RecordedMessage[] {
  const blocks = blocksOf(message.content);
  if (message.role === "assistant") {
    const calls = blocks
      .filter((block) => block.type === "tool_use")
      .map(({ id, name, input }) => ({ id, name, arguments: JSON.stringify(input) }));
    return [{ role: "assistant", ...readContent(blocks), ...(calls.length > 0 && { calls }) }];
  }
  const results = blocks
    .filter((block) => block.type === "tool_result")
    .map(
      (block): RecordedMessage => ({
        role: "tool",
        ...readContent(block.content),
        callId: block.tool_use_id,
        isError: block.is_error === true,
      }),
    );
  return results.length > 0 && results.length === blocks.length
    ? results
    : [...results, { role: "user", ...readContent(blocks) }];
}

function checkBlock(block: Json, prefix: Hash): void {
  if (block.type === "text") demand(block.text.trim(), "text content blocks must contain non-whitespace text");
  if (block.type === "image") demand(block.source?.data, "image.source.data: Field required");
  if (block.type === "thinking")
    demand(block.signature === sign(prefix, block.thinking), "Invalid `signature` in `thinking` block");
  if (block.type === "tool_use") {
    demand(/^[\w-]+$/.test(block.id), `tool_use.id: "${block.id}" should match pattern '^[a-zA-Z0-9_-]+$'`);
    demand(block.input?.constructor === Object, "tool_use.input: Input should be a valid dictionary");
  }
  if (block.type === "tool_result") {
    demand(!block.is_error || block.content?.length, "tool_result: content cannot be empty if `is_error` is true");
    if (Array.isArray(block.content)) for (const inner of block.content) checkBlock(inner, prefix);
  }
}

function checkMessage(message: Json, prefix: Hash): void {
  const blocks = blocksOf(message.content);
  const resultCount = blocks.filter((block) => block.type === "tool_result").length;
  demand(
    blocks.slice(0, resultCount).every((block) => block.type === "tool_result"),
    "tool_result blocks must come first",
  );
  for (const block of blocks) checkBlock(block, prefix);
}

function signatureFor(thinking: string, body: Json, server: Server): string {
  const prefix = startPrefix(body, server);
  for (const message of body.messages) prefix.update(canonical(message));
  return sign(prefix, thinking);
}

function replyBlocks(turn: Turn, signature: () => string): { start: Json; deltas: Json[] }[] {
  const blocks = [];
  if (turn.reasoning !== undefined) {
    const deltas = turn.chunks(turn.reasoning).map((thinking) => ({ type: "thinking_delta", thinking }));
    blocks.push({
      start: { type: "thinking", thinking: "", signature: "" },
      deltas: [...deltas, { type: "signature_delta", signature: signature() }],
    });
  }
  if (turn.text !== undefined) {
    blocks.push({
      start: { type: "text", text: "" },
      deltas: turn.chunks(turn.text).map((text) => ({ type: "text_delta", text })),
    });
  }
  for (const call of turn.calls) {
    blocks.push({
      start: { type: "tool_use", id: call.id, name: call.name, input: {} },
      deltas: turn.chunks(call.arguments).map((json) => ({ type: "input_json_delta", partial_json: json })),
    });
  }
  return blocks;
}

export const anthropic: WireFormat = {
  read: (body) => ({
    system: readContent(body.system).text,
    tools: (body.tools ?? []).map((tool: Json) => tool.name),
    messages: body.messages.flatMap(readMessage),
  }),

  check(body, server) {
    demand(body.max_tokens > 0, "max_tokens: Field required");
    demand(!("temperature" in body || "top_p" in body || "top_k" in body), "Sampling parameters are not supported");
    demand(body.messages[0]?.role === "user", "The first message must use the user role");
    for (const tool of body.tools ?? [])
      demand(tool.input_schema?.type === "object", "input_schema.type: should be 'object'");
    const prefix = startPrefix(body, server);
    if (Array.isArray(body.system)) for (const block of body.system) checkBlock(block, prefix);
    for (const message of body.messages) {
      checkMessage(message, prefix);
      prefix.update(canonical(message));
    }
  },

  events(turn, request, server) {
    const signature = () =>
      server.strict === false ? "unchecked" : signatureFor(turn.reasoning ?? "", request.body, server);
    const blocks: Json[] = replyBlocks(turn, signature).flatMap(({ start, deltas }, index) => [
      { type: "content_block_start", index, content_block: start },
      ...deltas.map((delta) => ({ type: "content_block_delta", index, delta })),
      { type: "content_block_stop", index },
    ]);
    const { input, output, cacheRead, cacheWrite } = turn.usage;
    const usage = {
      input_tokens: input,
      output_tokens: 1,
      cache_read_input_tokens: cacheRead,
      cache_creation_input_tokens: cacheWrite,
    };
    const message = { id: `msg_${turn.id}`, type: "message", role: "assistant", content: [], stop_reason: null, usage };
    const stopReason = turn.stop ? STOP_REASONS[turn.stop] : turn.calls.length > 0 ? "tool_use" : "end_turn";
    return {
      content: [{ type: "message_start", message }, ...blocks.slice(0, -1)],
      ending: [
        ...blocks.slice(-1),
        { type: "message_delta", delta: { stop_reason: stopReason }, usage: { output_tokens: output } },
        { type: "message_stop" },
      ],
    };
  },

  error: (status, message, code) => ({
    type: "error",
    error: { type: code ?? ERROR_TYPES[status] ?? "api_error", message },
  }),
  errorEvent: (message, code) => anthropic.error(529, message, code),
  overflow: { message: "prompt is too long: 210000 tokens > 200000 maximum" },
};
