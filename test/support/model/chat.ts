import { demand, openAiError, readContent } from "./checks.ts";
import type { Json, RecordedMessage, Server, Turn, WireFormat } from "./types.ts";

const FINISH_REASONS = { end: "stop", length: "length", pause: "stop", refusal: "content_filter" };

const isSystem = (message: Json) => message.role === "system" || message.role === "developer";
const chunk = (delta: Json, finish: string | null = null) => ({
  object: "chat.completion.chunk",
  choices: [{ index: 0, delta, finish_reason: finish }],
});

function readMessage(message: Json): RecordedMessage {
  const calls = message.tool_calls?.map((call: Json) => ({ id: call.id, ...call.function }));
  return {
    role: message.role,
    ...readContent(message.content),
    ...(calls && { calls }),
    ...(message.role === "tool" && { callId: message.tool_call_id }),
  };
}

function checkMessage(message: Json, server: Server): void {
  demand(message.tool_calls?.length !== 0, "tool_calls: empty array");
  demand(message.role === "user" || !readContent(message.content).images, "Images are only allowed in user messages");
  for (const call of message.tool_calls ?? []) {
    demand(call.id?.length <= 40, "tool_calls.id: string too long");
    // Servers that apply a chat template parse the arguments.
    demand(
      JSON.parse(call.function.arguments)?.constructor === Object,
      "tool_calls.function.arguments: expected a JSON object",
    );
  }
  const hasField = "reasoning_content" in message;
  if (server.reasoningField === "rejected") demand(!hasField, "property 'reasoning_content' is unsupported");
  if (server.reasoningField === "required" && message.tool_calls)
    demand(hasField, "Missing `reasoning_content` field in the assistant message");
}

function deltasOf(turn: Turn): Json[] {
  return [
    { role: "assistant", content: "", ...(turn.reasoning === "" && { reasoning_content: "" }) },
    ...turn.chunks(turn.reasoning ?? "").map((text) => ({ reasoning_content: text })),
    ...turn.chunks(turn.text ?? "").map((content) => ({ content })),
    ...turn.calls.flatMap((call, index) => [
      { tool_calls: [{ index, id: call.id, type: "function", function: { name: call.name, arguments: "" } }] },
      ...turn.chunks(call.arguments).map((text) => ({ tool_calls: [{ index, function: { arguments: text } }] })),
    ]),
  ];
}

export const chat: WireFormat = {
  read: (body) => ({
    system: body.messages
      .filter(isSystem)
      .map((message: Json) => readContent(message.content).text)
      .join("\n"),
    tools: (body.tools ?? []).map((tool: Json) => tool.function.name),
    messages: body.messages.filter((message: Json) => !isSystem(message)).map(readMessage),
  }),

  check(body, server) {
    demand(body.tools?.length !== 0, "tools: empty array");
    for (const message of body.messages) checkMessage(message, server);
  },

  events(turn) {
    const { input, output, cacheRead, cacheWrite } = turn.usage;
    const usage = {
      prompt_tokens: input + cacheRead + cacheWrite,
      completion_tokens: output,
      prompt_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
    };
    const finish = turn.stop ? FINISH_REASONS[turn.stop] : turn.calls.length > 0 ? "tool_calls" : "stop";
    return {
      content: deltasOf(turn).map((delta) => chunk(delta)),
      ending: [chunk({}, finish), { object: "chat.completion.chunk", choices: [], usage }, "[DONE]"],
    };
  },

  error: openAiError,
  errorEvent: (message, code) => openAiError(500, message, code),
  overflow: { message: "This model's maximum context length is 128000 tokens.", code: "context_length_exceeded" },
};
