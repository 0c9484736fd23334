import { expect, test } from "vitest";
import { answered, scripted, user } from "../support/model/client.ts";

const chunk = (delta: object, finish_reason?: string) => ({ choices: [{ delta, finish_reason }] });
const thoughtfulCall = { reasoning: "Because", calls: [{ name: "read" }] };
const foreignCall = answered([{ type: "toolCall", id: "toolu_1", name: "read", arguments: "{}" }]);

/** The reply to `events`, and the assistant message that replays it. */
async function roundTrip(events: unknown[]) {
  const { model, send } = await scripted("openai-chat", [{ events }, "ok"]);
  const { parts } = await send();
  await send([user("Hello"), ...answered(parts), user("More")]);
  return { parts, replayed: model.requests[1].body.messages[2] };
}

test("Gemini: whole calls without index or id, with their signature", async () => {
  const extra_content = { google: { thought_signature: "sig" } };
  const call = (path: string) => ({ id: "", function: { name: "read", arguments: `{"path":"${path}"}` } });
  const { parts, replayed } = await roundTrip([
    chunk({ tool_calls: [{ ...call("a"), extra_content }] }),
    chunk({ tool_calls: [call("b")] }, "stop"),
  ]);
  expect(parts).toMatchObject([{ arguments: '{"path":"a"}' }, { arguments: '{"path":"b"}' }]);
  expect(replayed.tool_calls.map((one) => one.extra_content)).toEqual([extra_content, undefined]);
});

test("calls that share an index, or whose fragments interleave, stay apart", async () => {
  const piece = (index: number, written: unknown, id?: string) =>
    chunk({ tool_calls: [{ index, id, function: { name: id && "read", arguments: written } }] });
  const { parts } = await roundTrip([
    piece(0, { n: 0 }, "a"),
    piece(0, '{"n"', "b"),
    piece(1, '{"n"', "c"),
    piece(0, ":1}"),
    piece(1, ":2}"),
    piece(2, "", "d"),
    chunk({}, "tool_calls"),
  ]);
  expect(parts.map((part) => part.arguments)).toEqual(['{"n":0}', '{"n":1}', '{"n":2}', "{}"]);
});

test("vLLM: reasoning goes back in the field that it came in", async () => {
  const { replayed } = await roundTrip([
    chunk({ reasoning: "So" }),
    chunk({ content: "Yes", reasoning_content: "" }, "stop"),
  ]);
  expect(replayed).toEqual({ role: "assistant", content: "Yes", reasoning: "So" });
});

test("OpenRouter: reasoning details are joined and replayed", async () => {
  const detail = (more: object) => chunk({ reasoning_details: [{ type: "reasoning.text", index: 0, ...more }] });
  const sealed = { type: "reasoning.encrypted", index: 0, data: "x" };
  const { replayed } = await roundTrip([
    detail({ text: "a" }),
    detail({ text: "b" }),
    detail({ signature: "s" }),
    detail(sealed),
    chunk({ content: "Yes" }, "stop"),
  ]);
  expect(replayed.reasoning_details).toEqual([
    { type: "reasoning.text", index: 0, text: "ab", signature: "s" },
    sealed,
  ]);
});

test.each([
  [[chunk({ content: "Half" }), chunk({}, "error")], "transient"],
  [[chunk({ content: "Half" }, null), "[DONE]"], "transient"],
  [[chunk({ content: "Half" })], "transient"],
  [[chunk({ content: "Half" }), "{not json"], "transient"],
  [[{ error: { code: 402, message: "Pay" } }], "permanent"],
  [[{ type: "error", error: { message: "The model is loaded with context length of only 4096 tokens" } }], "overflow"],
])("a 200 stream of %j fails", async (events, kind) => {
  const { failure } = await scripted("openai-chat", [{ events }]);
  expect((await failure()).kind).toBe(kind);
});

test("a connection left open after the end does not lose the reply", async () => {
  const { send } = await scripted("openai-chat", [
    { events: [chunk({ content: "All" }, "stop")], fault: { type: "pings" } },
  ]);
  expect(await send()).toMatchObject({ stop: "end", parts: [{ text: "All" }] });
});

test.each([
  ["rejected", "never", 0],
  ["required", "always", 0],
  ["rejected", "auto", 1],
  ["required", "auto", 1],
] as const)(
  "a server where the reasoning field is %s works with replayReasoning %s",
  async (reasoningField, replayReasoning, refusals) => {
    const { model, send } = await scripted(
      "openai-chat",
      [thoughtfulCall, "ok", "ok"],
      { reasoningField },
      { replayReasoning },
    );
    const history = [user("Hello"), ...answered((await send()).parts), ...foreignCall];
    await send(history);
    await send(history);
    expect(model.rejections).toHaveLength(refusals);
  },
);

test("a model that refuses images is told that one was left out", async () => {
  const refusal = { fault: { type: "status", status: 500, message: "image input is not supported" } } as const;
  const { send } = await scripted("openai-chat", (request) =>
    request.messages[0].images ? refusal : request.lastUserText,
  );
  const reply = await send([{ role: "user", content: [{ type: "image", mediaType: "image/png", id: "0" }] }]);
  expect(reply.parts[0].text).toContain("An image was left out");
});

test("Anthropic: redacted thinking is replayed, and a failed schema runs nothing", async () => {
  const block = { type: "redacted_thinking", data: "sealed" };
  const events = (stop_reason: string) => [
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_start", index: 1, content_block: { type: "tool_use", id: "t", name: "read", input: {} } },
    { type: "message_delta", delta: { stop_reason } },
    { type: "message_stop" },
  ];
  const { model, send } = await scripted("anthropic", [
    { events: events("tool_use") },
    { events: events("schema_enforcement_failed") },
  ]);
  await expect(send([user("Hello"), ...answered((await send()).parts)])).rejects.toMatchObject({ kind: "transient" });
  expect(model.requests[1].body.messages[1].content[0]).toEqual(block);
});

test("a local server that knows no finish reasons ends its reply with [DONE]", async () => {
  const { parts } = await roundTrip([chunk({ content: "All" }), "[DONE]"]);
  expect(parts).toEqual([{ type: "text", text: "All" }]);
});

const event = (type: string, fields = {}) => ({ type: `response.${type}`, ...fields });
const call = (id: string, written = `{"path":"${id}"}`) => ({
  type: "function_call",
  call_id: id,
  name: "read",
  arguments: written,
});
const message = (text: string) => ({ type: "message", content: [{ type: "output_text", text }] });

test.each([
  [
    "items without positions or ids",
    [message("Hi"), call("a"), call("b")].map((item) => event("output_item.done", { item })),
    undefined,
  ],
  [
    "text before its item, and arguments only when done",
    [
      event("output_text.delta", { delta: "H" }),
      event("output_text.delta", { delta: "i" }),
      event("output_item.done", { item: message("Hi") }),
      ...["a", "b"].flatMap((id) => [
        event("output_item.added", { item: call(id, "") }),
        event("function_call_arguments.done", { arguments: call(id).arguments }),
      ]),
    ],
    {},
  ],
  [
    "content only in the last event",
    [event("output_item.added", { output_index: 0, item: message("") })],
    { output: [message("Hi"), call("a"), call("b")] },
  ],
])("Responses from a simple server: %s", async (_name, events, response) => {
  const { send } = await scripted("openai-responses", [{ events: [...events, event("completed", { response })] }]);
  expect((await send()).parts).toMatchObject([
    { text: "Hi" },
    { id: "a", arguments: '{"path":"a"}' },
    { id: "b", arguments: '{"path":"b"}' },
  ]);
});

test.each([
  ["prompt too long; exceeded max context length by 12 tokens", "overflow"],
  ["The input (9000 tokens) is longer than the model's context length (8192 tokens).", "overflow"],
  ["prompt token count of 9000 exceeds the limit of 8192", "overflow"],
  ["Your request exceeded model token limit: 8192", "overflow"],
  ["`inputs` tokens + `max_new_tokens` must be <= 8192", "overflow"],
  ["Range of input length should be [1, 8192]", "overflow"],
  ["context deadline exceeded (Client.Timeout or context cancellation while reading body)", "permanent"],
  ["max_tokens exceeds the output token limit", "permanent"],
])("a refusal worded %j is %s", async (message, kind) => {
  const { failure } = await scripted("openai-chat", [{ fault: { type: "status", status: 400, message } }]);
  expect((await failure()).kind).toBe(kind);
});
