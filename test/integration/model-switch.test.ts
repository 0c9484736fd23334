import { describe, expect, onTestFinished, test } from "vitest";
import { factsOf } from "../../main/providers/model-facts.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { follow, startConversation, startHost } from "../support/host.ts";
import { APIS, startModel } from "../support/model/index.ts";

const thinks = (reasoning) => ({ reasoning, calls: [{ name: "read", input: { path: "a.txt" } }] });
const files = { "a.txt": "a" };

describe.each(APIS)("from %s", (first) => {
  test.each(APIS)("reasoning goes back to its own model only, with a switch to %s and back", async (second) => {
    const a = await startModel([thinks("thought of A"), "A", "A again", thinks("later"), "A at last"]);
    const b = await startModel([thinks("thought of B"), "B"]);
    onTestFinished(() => Promise.all([a.close(), b.close()]));
    const providers = { a: a.config(first).providers.test, b: b.config(second).providers.test };
    const home = tempHome({ providers, modelRoles: { default: "a/scripted", slow: "b/scripted" } });
    const before = startHost(home);
    const { id } = await before.request("conversations.create", { project: tempFolder(files) });
    await (await follow(before, id)).turn("one");
    await before.close();

    const conversation = await follow(startHost(home), id);
    await conversation.turn("two");
    expect(a.requests.at(-1).raw).toContain("thought of A");
    await conversation.send("/model slow");
    await conversation.turn("three");
    await conversation.send("/model a/scripted");
    expect(await conversation.turn("four")).toBe("finished");
    expect(b.requests.at(-1).raw).not.toContain("thought of A");
    expect(a.requests.at(-1).raw).not.toContain("thought of B");
    expect([...a.rejections, ...b.rejections]).toEqual([]);
  });

  test("a model picked during a turn answers from the next step", async () => {
    const script = [thinks("thought of the first"), thinks("thought of the second"), "Done."];
    const { conversation, model } = await startConversation({
      api: first,
      script,
      files,
      settings: { tools: { approval: { read: "prompt" } } },
    });
    await conversation.send("go");
    await conversation.approval();
    await conversation.send("/model test/other");
    await conversation.answer();
    await conversation.answer();
    expect(await conversation.ended()).toBe("finished");
    expect(model.requests.map((request) => request.model)).toEqual(["scripted", "other", "other"]);
    expect(model.requests.at(-1).raw).not.toContain("thought of the first");
    expect(model.rejections).toEqual([]);
  });

  test("the chosen effort is sent", async () => {
    const { conversation, host, model } = await startConversation({ api: first, script: ["ok", "ok"] });
    await host.request("conversations.configure", { id: conversation.id, effort: "high" });
    await conversation.turn("one");
    await host.request("conversations.configure", { id: conversation.id, effort: null });
    await conversation.turn("two");
    expect(model.requests.map(({ raw }) => raw.includes('effort":"high"'))).toEqual([true, false]);
  });
});

test.each(["required", "rejected"])("a server where reasoning_content is %s completes", async (reasoningField) => {
  const script = [thinks("first"), thinks(""), "Done."];
  const { conversation } = await startConversation({ script, files, modelOptions: { reasoningField } });
  expect(await conversation.turn("go")).toBe("finished");
});

test("/context gives use, cache hits and cost, and an unknown price as unknown", async () => {
  const script = () => ({ text: "ok", usage: { input: 10_000, cacheRead: 30_000, cacheWrite: 0, output: 1000 } });
  const scripted = { contextWindow: 100_000, price: { input: 10, output: 50, cacheRead: 1 } };
  const { conversation } = await startConversation({ script, provider: { models: { scripted } } });
  await conversation.turn("one");
  expect((await conversation.send("/context")).report).toMatch(/41K\*\* of 100K.*75%.*\$0\.18/s);
  await conversation.send("/model test/unpriced");
  await conversation.turn("two");
  expect((await conversation.send("/context")).report).toContain("Cost so far | unknown");
});

test("a hosted model's size and price come from the table, and a model that it lacks has none", async () => {
  const { contextWindow, costOf } = await factsOf("https://api.openai.com/v1", "gpt-4o", {});
  expect(contextWindow).toBe(128_000);
  expect(costOf({ input: 1e6, output: 0, cacheRead: 0, cacheWrite: 0 })).toBe(2.5);
  expect(await factsOf("https://api.openai.com/v1", "not-a-model", {})).toEqual({});
  expect(await factsOf("https://models.example.invalid/v1", "gpt-4o", {})).toEqual({});
});
