import * as fc from "fast-check";
import { describe, expect, test } from "vitest";
import { answered, KEY, PIXEL, scripted, user } from "../support/model/client.ts";
import { APIS } from "../support/model/index.ts";

const read = (path: string) => ({ name: "read", input: { path } });
const image = { type: "image", mediaType: "image/png", id: "0".repeat(64) } as const;

describe.each(APIS)("%s", (api) => {
  test("streams reasoning, text and parallel calls, and counts tokens", async () => {
    const usage = { input: 7, output: 5, cacheRead: 300, cacheWrite: 40 };
    const { send, deltas } = await scripted(api, [
      { reasoning: "Hmm, é.", text: "Look 👀", calls: [read("a"), read("b")], chunkSize: 2, usage },
    ]);
    const reply = await send();
    expect(reply).toMatchObject({
      stop: "end",
      usage,
      parts: [
        { type: "reasoning", text: "Hmm, é." },
        { type: "text", text: "Look 👀" },
        { type: "toolCall", name: "read", arguments: '{"path":"a"}' },
        { type: "toolCall", name: "read", arguments: '{"path":"b"}' },
      ],
    });
    const streamed = reply.parts.map((_, index) =>
      deltas
        .filter((delta) => delta.index === index)
        .map((delta) => delta.text)
        .join(""),
    );
    expect(streamed).toEqual(["Hmm, é.", "Look 👀", '{"path":"a"}', '{"path":"b"}']);
    expect(deltas.find((delta) => delta.index === 2)?.name).toBe("read");
  });

  test("replays stored reasoning exactly, and each request extends the last", async () => {
    const script = [
      { reasoning: "First", text: "One", calls: [read("a")] },
      { reasoning: "", calls: [read("b")] },
      { reasoning: "So", text: "Done" },
      "Bye",
    ];
    const { model, send } = await scripted(api, script, { reasoningField: "required" });
    let history = [user("Go")];
    for (let step = 0; step < script.length; step++) {
      const { parts } = await send(history);
      // Through JSON, as after a restart.
      history = JSON.parse(JSON.stringify([...history, ...answered(parts), ...(step === 2 ? [user("Thanks")] : [])]));
    }
    expect(model.rejections).toEqual([]);
    const bodies = model.requests.map((request) => request.raw);
    for (const [index, body] of bodies.slice(1).entries())
      expect(body.startsWith(bodies[index].slice(0, -2))).toBe(true);
    const marker = {
      anthropic: /"signature":/g,
      "openai-responses": /"encrypted_content":/g,
      "openai-chat": /"reasoning_content":/g,
    }[api];
    expect(bodies[3].match(marker)).toHaveLength(3);
  });

  test.each(["length", "refusal"] as const)(
    "reports a stop for %s and leaves cut arguments as they are",
    async (stop) => {
      const { send } = await scripted(api, [{ calls: [{ name: "read", arguments: '{"path":"po' }], stop }]);
      expect(await send()).toMatchObject({ stop, parts: [{ arguments: '{"path":"po' }] });
    },
  );

  test("makes a valid request of any history", async () => {
    const { model, send } = await scripted(api, () => "ok", {}, { replayReasoning: "never" });
    const text = fc.oneof(
      fc.string({ unit: "binary" }),
      fc.constantFrom("", " \n", "half \ud83d", "\\ud83d", "\\\udc00"),
    );
    const written = fc.oneof(
      text,
      fc.json({ maxDepth: 2 }),
      fc.constantFrom('{"a":"\\ud83d"}', '{"\\udc00":1}', '{"path":"cut'),
    );
    const part = fc.oneof(
      fc.record({ type: fc.constantFrom("text", "reasoning"), text }),
      fc.record({
        type: fc.constant("toolCall"),
        id: fc.oneof(text, fc.constant("x|".repeat(200))),
        name: text,
        arguments: written,
      }),
    );
    const turns = fc.array(fc.tuple(fc.array(part, { minLength: 1, maxLength: 4 }), text), { maxLength: 3 });
    const property = fc.property(turns, async (generated) => {
      let serial = 0;
      const history = generated.flatMap(([parts, said]) => [
        ...answered(
          parts.map((one) => (one.type === "toolCall" ? { ...one, id: `${one.id}-${serial++}` } : one)),
          said,
        ),
        user(said),
      ]);
      await send([user("Go"), ...history]);
    });
    await fc.assert(property, { seed: 7, numRuns: 100 });
    expect(model.rejections).toEqual([]);
  });

  test("sends images from the user and from tools", async () => {
    const { model, send } = await scripted(api, ["ok"]);
    await send([
      { role: "user", content: [{ type: "text", text: "See" }, image] },
      { role: "assistant", parts: [{ type: "toolCall", id: "c", name: "read", arguments: "{}" }] },
      { role: "results", results: [{ callId: "c", content: [image], isError: false }] },
    ]);
    expect(model.requests[0].messages.filter((message) => message.images)).toHaveLength(2);
    expect(model.requests[0].raw.split(PIXEL)).toHaveLength(3);
  });

  test("works without tools or a system prompt, and applies a model's settings", async () => {
    const { model, send } = await scripted(
      api,
      ["ok"],
      {},
      { models: { scripted: { maxTokens: 77, effort: "high" } } },
    );
    await send(undefined, { tools: [], system: "" });
    expect(model.requests[0].raw).toMatch(/"max_(output_)?tokens":77.*effort":"high"/);
  });

  test.each(["drop", "close", "error", "pings"] as const)(
    "a stream that ends in %s is a passing failure",
    async (type) => {
      const settings = type === "pings" ? { idleTimeout: 0.3 } : {};
      const { failure, model } = await scripted(
        api,
        [{ text: "The cause is", calls: [read("a")], fault: { type } }],
        {},
        settings,
      );
      const error = await failure();
      expect(error.kind).toBe("transient");
      if (type === "pings") expect(error.message).toContain("providers.test.idleTimeout");
      else expect(model.requests).toHaveLength(1);
    },
  );

  test("an abort throws its reason", async () => {
    const { send, deltas } = await scripted(api, [{ text: "The cause is", fault: { type: "pings" } }]);
    const controller = new AbortController();
    const outcome = send(undefined, {}, controller.signal).catch((error) => error);
    await expect.poll(() => deltas.length, { timeout: 20_000 }).toBe(1);
    const reason = new Error("Stopped");
    controller.abort(reason);
    expect(await outcome).toBe(reason);
  });

  test.each([
    [{ status: 429, headers: { "retry-after": "120" } }, { kind: "transient", retryAfterMs: 120_000 }, "rate limit"],
    [{ status: 429, code: "insufficient_quota" }, { kind: "permanent" }, "Add credit"],
    [{ status: 400, message: "Your credit balance is too low" }, { kind: "permanent" }, "Add credit"],
    [{ status: 404, message: "The model `x` does not exist" }, { kind: "permanent" }, "Pick one"],
    [{ status: 404, body: "<html>Not here</html>" }, { kind: "permanent" }, "base URL"],
    [
      { status: 200, body: "<html>Sign in</html>", headers: { "content-type": "text/html" } },
      { kind: "permanent" },
      "base URL",
    ],
    [{ status: 529 }, { kind: "transient", retryAfterMs: undefined }, "busy"],
    [{ status: 502, body: "" }, { kind: "transient" }, "busy"],
    [
      { status: 400, body: [{ error: { code: 400, message: "API key not valid." } }] },
      { kind: "permanent" },
      "Enter a valid key",
    ],
    [
      { status: 400, body: { error: { type: "exceed_context_size_error", message: "Too big" } } },
      { kind: "overflow" },
      "too long",
    ],
    [{ status: 400, body: { error: "Bad thing" } }, { kind: "permanent" }, "(400): Bad thing"],
  ])("classifies %j", async (fault, expected, words) => {
    const { failure, model } = await scripted(api, [{ fault: { type: "status", ...fault } }]);
    const error = await failure();
    expect(error).toMatchObject(expected);
    expect(error.message).toContain(words);
    expect(model.requests).toHaveLength(1);
  });

  test("knows an overflow as a status and inside a stream", async () => {
    const { failure } = await scripted(api, [
      { fault: { type: "overflow" } },
      { fault: { type: "error", code: "context_length_exceeded" } },
    ]);
    expect((await failure()).kind).toBe("overflow");
    expect((await failure()).kind).toBe("overflow");
  });

  test("keeps a refused key out of the message", async () => {
    const { failure } = await scripted(api, [], { apiKey: "another" });
    const error = await failure();
    expect(error.message).toContain("Enter a valid key");
    expect(error.message).not.toContain(KEY);
  });

  test("lists models", async () => {
    const { provider } = await scripted(api, [], { models: ["a", "b/c"], apiKey: KEY });
    expect(await provider.listModels(new AbortController().signal)).toMatchObject([{ id: "a" }, { id: "b/c" }]);
  });
});

test.each(["anthropic", "openai-responses"] as const)(
  "the test model refuses another server's reasoning on %s",
  async (api) => {
    const first = await scripted(api, [{ reasoning: "Mine", calls: [read("a")] }]);
    const second = await scripted(api, ["ok"]);
    await expect(second.send([user("Hello"), ...answered((await first.send()).parts)])).rejects.toThrow(
      /signature|could not be verified/,
    );
  },
);

test.each([
  ["claude-sonnet-5-6", true],
  ["claude-opus-4-6", true],
  ["claude-haiku-4-5-20251001", false],
  ["claude-sonnet-4-20250514", false],
  ["qwen3", false],
])("Anthropic caches, and %s thinks: %s", async (id, thinks) => {
  const { model, send } = await scripted("anthropic", ["ok"]);
  await send(undefined, { model: id });
  expect(model.requests[0].body).toMatchObject({
    cache_control: { type: "ephemeral" },
    system: [{ cache_control: {} }],
  });
  expect("thinking" in model.requests[0].body).toBe(thinks);
});

test.each([
  ["gpt-6.3-astra", true],
  ["o3", true],
  ["gpt-4.1", false],
  ["gpt-5-chat-latest", false],
])("Responses stores nothing, and %s reasons: %s", async (id, reasons) => {
  const { model, send } = await scripted("openai-responses", ["ok"]);
  await send(undefined, { model: id });
  expect(model.requests[0].body).toMatchObject({ store: false, prompt_cache_key: "c1", tools: [{ strict: false }] });
  expect("reasoning" in model.requests[0].body).toBe(reasons);
});
