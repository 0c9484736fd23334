import { demand, openAiError, readContent } from "./checks.ts";
import type { Json, RecordedMessage, Server, Turn, WireFormat } from "./types.ts";

const encrypted = (id: string, server: Server) => `sealed:${server.secret}:${id}`;

/** Consecutive output items make up one assistant message. */
function readItems(items: Json[]): RecordedMessage[] {
  const messages: RecordedMessage[] = [];
  const assistant = (): RecordedMessage => {
    if (messages.at(-1)?.role !== "assistant") messages.push({ role: "assistant", text: "" });
    return messages.at(-1) as RecordedMessage;
  };
  for (const item of items) {
    if (item.type === "function_call") {
      assistant().calls = [
        ...(assistant().calls ?? []),
        { id: item.call_id, name: item.name, arguments: item.arguments },
      ];
    } else if (item.type === "function_call_output")
      messages.push({ role: "tool", ...readContent(item.output), callId: item.call_id });
    else if (item.role === "assistant") assistant().text += readContent(item.content).text;
    else if (item.role === "user") messages.push({ role: "user", ...readContent(item.content) });
  }
  return messages;
}

function checkItem(item: Json, next: Json, server: Server): void {
  if (item.type === "reasoning") {
    demand(
      item.encrypted_content === encrypted(item.id, server),
      `The encrypted content for item ${item.id} could not be verified`,
    );
    demand(
      next?.type === "function_call" || next?.role === "assistant" || next?.type === "reasoning",
      `Item ${item.id} was provided without its required following item`,
    );
  }
  if (item.type === "function_call") {
    demand(item.call_id?.length <= 64, "call_id: string too long");
    demand(item.id === undefined || item.id.startsWith("fc"), "Expected an ID that begins with 'fc'");
    demand(typeof item.arguments === "string", "arguments: expected a string");
  }
  if (item.role === "assistant" && Array.isArray(item.content)) {
    demand(
      item.content.every((part: Json) => part.type !== "input_text"),
      "Assistant content must be output_text",
    );
  }
}

function outputItems(turn: Turn, server: Server): { added: Json; deltas: Json[]; done: Json }[] {
  const items = [];
  const deltas = (type: string, text: string) =>
    turn.chunks(text).map((delta) => ({ type, delta, summary_index: 0, content_index: 0 }));
  if (turn.reasoning !== undefined) {
    const added = { type: "reasoning", id: `rs_${turn.id}`, summary: [], encrypted_content: "partial" };
    const summary = turn.reasoning ? [{ type: "summary_text", text: turn.reasoning }] : [];
    const done = { ...added, summary, encrypted_content: encrypted(added.id, server) };
    items.push({ added, deltas: deltas("response.reasoning_summary_text.delta", turn.reasoning), done });
  }
  if (turn.text !== undefined) {
    const phase = turn.calls.length > 0 ? "commentary" : "final_answer";
    const added = {
      type: "message",
      id: `msg_${turn.id}`,
      role: "assistant",
      phase,
      status: "in_progress",
      content: [],
    };
    const done = {
      ...added,
      status: "completed",
      content: [{ type: "output_text", text: turn.text, annotations: [] }],
    };
    items.push({ added, deltas: deltas("response.output_text.delta", turn.text), done });
  }
  for (const call of turn.calls) {
    const added = { type: "function_call", id: `fc_${call.id}`, call_id: call.id, name: call.name, arguments: "" };
    const done = { ...added, arguments: call.arguments, status: "completed" };
    items.push({ added, deltas: deltas("response.function_call_arguments.delta", call.arguments), done });
  }
  return items;
}

function terminalEvent(turn: Turn, output: Json[]): Json {
  const { input, cacheRead, cacheWrite } = turn.usage;
  const usage = {
    input_tokens: input + cacheRead + cacheWrite,
    input_tokens_details: { cached_tokens: cacheRead, cache_write_tokens: cacheWrite },
    output_tokens: turn.usage.output,
    total_tokens: input + cacheRead + cacheWrite + turn.usage.output,
  };
  const reason = turn.stop === "length" ? "max_output_tokens" : turn.stop === "refusal" ? "content_filter" : undefined;
  const status = reason ? "incomplete" : "completed";
  const response = { id: `resp_${turn.id}`, status, output, usage, incomplete_details: reason ? { reason } : null };
  return { type: `response.${status}`, response };
}

export const responses: WireFormat = {
  read: (body) => ({
    system: body.instructions ?? "",
    tools: (body.tools ?? []).map((tool: Json) => tool.name),
    messages: readItems(body.input),
  }),

  check(body, server) {
    for (const [index, item] of body.input.entries()) checkItem(item, body.input[index + 1], server);
    demand((body.prompt_cache_key ?? "").length <= 64, "prompt_cache_key: string too long");
  },

  events(turn, _request, server) {
    const items = outputItems(turn, server);
    const events = items.flatMap(({ added, deltas, done }, index) => [
      { type: "response.output_item.added", output_index: index, item: added },
      ...deltas.map((delta) => ({ ...delta, output_index: index, item_id: added.id })),
      { type: "response.output_item.done", output_index: index, item: done },
    ]);
    const created = {
      type: "response.created",
      response: { id: `resp_${turn.id}`, status: "in_progress", output: [] },
    };
    const output = items.map((item) => item.done);
    return { content: [created, ...events.slice(0, -1)], ending: [...events.slice(-1), terminalEvent(turn, output)] };
  },

  error: openAiError,
  errorEvent: (message, code = "server_error") => ({
    type: "response.failed",
    response: { status: "failed", output: [], error: { code, message } },
  }),
  overflow: { message: "Your input exceeds the context window of this model.", code: "context_length_exceeded" },
};
