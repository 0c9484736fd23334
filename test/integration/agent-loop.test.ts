import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { follow, startConversation, startHost } from "../support/host.ts";
import { APIS } from "../support/model/index.ts";

const read = (path: string) => ({ name: "read", input: { path } });
const bash = (command: string) => ({ name: "bash", input: { command } });
const write = (path: string, content: string) => ({ name: "write", input: { path, content } });

test.each([
  [{ name: "grep", input: {} }, /no tool "grep".*read/],
  [{ name: "read", input: {} }, /Invalid arguments for read.*path/s],
  [{ name: "read", input: { path: 7 } }, /expected string/],
  [{ name: "read", arguments: "[]" }, /Invalid arguments/],
  [{ name: "read", arguments: "{path: a}" }, /not valid JSON/],
  [{ name: "read", input: { file_path: "a" } }, /no field file_path. It takes: path/],
  [{ name: "read", input: { path: "a", offset: 40, limit: 20 } }, /no field offset, limit.*:40-60/],
  [{ name: "search", input: { pattern: "a", glob: "*.ts" } }, /no field glob.*"path":"src\/\*\*/],
  [{ name: "bash", input: { command: "touch made", workdir: "sub" } }, /no field workdir.*cwd/],
])("the call %j goes back as an error to act on", async (call, error) => {
  const { conversation, model, project } = await startConversation({
    script: [{ calls: [call] }, "Sorry."],
    approvalMode: "auto",
  });
  expect(await conversation.turn("Go")).toBe("finished");
  expect(conversation.results()).toMatchObject([{ status: "error" }]);
  expect(model.requests[1].lastResult).toMatch(error);
  expect(readdirSync(project)).toEqual([]);
});

test("neighbouring reads go together, a write waits its turn, and results keep the model's order", async () => {
  const { conversation, model } = await startConversation({
    files: { "a.txt": "first\n", "b.txt": "second\n" },
    script: [{ calls: [read("a.txt"), read("b.txt"), write("c.txt", "third\n"), read("c.txt")] }, "Done."],
    settings: { tools: { approval: { read: "prompt", write: "prompt" } } },
  });
  await conversation.send("Go");
  const [first, second] = await conversation.until(({ approvals }) => approvals.length === 2 && approvals);
  expect([first.tool, second.tool]).toEqual(["read", "read"]);
  for (const tool of ["read", "read", "write", "read"]) expect((await conversation.answer()).tool).toBe(tool);
  await conversation.ended();
  expect(model.requests[1].results).toEqual(
    ["first", "second", "c.txt", "third"].map((text) => expect.stringContaining(text)),
  );
});

test("Stop withdraws an open approval, and nothing runs", async () => {
  const { conversation, project } = await startConversation({
    script: [{ calls: [write("a.txt", "x")] }],
    approvalMode: "prompt",
  });
  await conversation.send("Go");
  await conversation.approval();
  await conversation.stop();
  expect(await conversation.ended()).toBe("stopped");
  expect(conversation.state.approvals).toEqual([]);
  expect(conversation.results()).toMatchObject([{ status: "notRun" }]);
  expect(readdirSync(project)).toEqual([]);
});

describe.each(APIS)("over %s", (api) => {
  const cutOff = { name: "write", arguments: '{"path":"poem.txt","content":"first li' };
  const start = (script, options = {}) => startConversation({ api, script, approvalMode: "auto", ...options });

  test.each(["length", "end"])(
    "a cut-off call that stops with %s writes nothing, and is not asked for for ever",
    async (stop) => {
      const { conversation, model, project } = await start(() => ({ calls: [cutOff], stop }), {
        files: { "poem.txt": "whole\n" },
      });
      expect(await conversation.turn("Write")).toBe("failed");
      expect(model.rejections).toEqual([]);
      expect(model.requests[1].lastResult).toContain("smaller pieces");
      expect(model.requests.length).toBeLessThanOrEqual(5);
      expect(readFileSync(join(project, "poem.txt"), "utf8")).toBe("whole\n");
    },
  );

  test("a whole call does not run when its reply hit the output limit", async () => {
    const { conversation, project } = await start([{ calls: [write("a.txt", "x")], stop: "length" }, "Sorry."]);
    expect(await conversation.turn("Write")).toBe("finished");
    expect(readdirSync(project)).toEqual([]);
  });

  test("Stop amid three calls gives each a result, and the conversation goes on", async () => {
    const calls = [bash("echo one"), bash("touch began; sleep 30"), bash("touch never")];
    const { conversation, project } = await start([{ reasoning: "Steps.", calls }, "Going on."]);
    await conversation.send("Go");
    await conversation.until(() => existsSync(join(project, "began")));
    await conversation.stop();
    expect(await conversation.ended()).toBe("stopped");
    expect(conversation.results().map(({ status }) => status)).toEqual(["ok", "interrupted", "notRun"]);
    expect(await conversation.turn("go on")).toBe("finished");
    expect(readdirSync(project)).toEqual(["began"]);
  });

  test.each([{}, { reasoning: "Hmm" }, { reasoning: "Hmm", text: "Well", calls: [cutOff] }])(
    "Stop after streaming %j leaves a history that the server accepts",
    async (said) => {
      const { conversation, model } = await start([{ ...said, fault: { type: "pings" } }, "Going on."]);
      await conversation.send("Go");
      await conversation.until(({ reply }) => model.requests.length === 1 && reply.length === Object.keys(said).length);
      await conversation.stop();
      expect(await conversation.ended()).toBe("stopped");
      expect(await conversation.turn("go on")).toBe("finished");
      expect(model.rejections).toEqual([]);
    },
  );

  test.each(["close", "drop", "pings"])(
    "a stream that dies by %s is retried in view, and nothing doubles",
    async (type) => {
      const calls = [bash("echo ran >> runs")];
      const script = [
        { text: "The cause is", calls, fault: { type } },
        { text: "The cause is a typo.", calls },
        "Done.",
      ];
      const { conversation, model, project } = await start(script, {
        provider: type === "pings" ? { idleTimeout: 1 } : {},
      });
      expect(await conversation.turn("Why?")).toBe("finished");
      expect(conversation.events.find((event) => event.status?.retry).status.retry).toMatchObject({ attempt: 1 });
      expect(conversation.entries("assistant").map(({ parts }) => parts[0].text)).toEqual([
        "The cause is a typo.",
        "Done.",
      ]);
      expect(model.requests[1].raw).toBe(model.requests[0].raw);
      expect(readFileSync(join(project, "runs"), "utf8")).toBe("ran\n");
    },
  );

  test("a damaged log loads all that is whole, says so, and takes new records", async () => {
    const prompts = ["one", "two", "three", "four\u2028and a half", "five"];
    const { conversation, model, home, host } = await start(({ lastUserText }) => ({
      reasoning: "So.",
      text: `Heard ${lastUserText}`,
    }));
    for (const prompt of prompts) await conversation.turn(prompt);
    await host.close();
    const path = join(home, "conversations", conversation.id, "log.jsonl");
    const lines = readFileSync(path, "utf8").trimEnd().split("\n");
    lines[5] = "\0".repeat(64) + lines[5];
    writeFileSync(path, lines.join("\n").slice(0, -40));

    const said = (client) => client.entries("user").map(({ content }) => content[0].text);
    const resumed = await follow(startHost(home), conversation.id);
    expect(said(resumed)).toEqual(prompts);
    expect(resumed.entries("assistant")).toHaveLength(4);
    expect(resumed.entries("notice").at(-1).text).toContain(`lines 6, ${lines.length}`);
    expect(await resumed.turn("six")).toBe("finished");
    expect(model.rejections).toEqual([]);

    const again = await follow(startHost(home), conversation.id);
    expect(said(again)).toEqual([...prompts, "six"]);
    expect(again.entries("assistant")).toHaveLength(5);
  });

  test("a reply lost from the middle of a log does not make the server refuse the rest", async () => {
    const { conversation, model, home, host } = await start(() => ({ reasoning: "So.", text: "Heard." }));
    for (const prompt of ["one", "two"]) await conversation.turn(prompt);
    await host.close();
    const path = join(home, "conversations", conversation.id, "log.jsonl");
    writeFileSync(path, readFileSync(path, "utf8").replace('"type":"assistant"', "garbage"));
    expect(await (await follow(startHost(home), conversation.id)).turn("three")).toBe("finished");
    expect(model.rejections).toEqual([]);
  });
});

test("a call that keeps succeeding is remarked on once, and the turn goes on", async () => {
  const script = [...Array(25).fill({ calls: [read("a")] }), "Done."];
  const { conversation, model } = await startConversation({ script, files: { a: "one" } });
  expect(await conversation.turn("Go")).toBe("finished");
  expect(conversation.entries("notice")).toMatchObject([{ text: expect.stringContaining("20 times in a row") }]);
  const { messages } = model.requests.at(-1);
  expect(messages.filter(({ text }) => text.includes("in a row"))).toMatchObject([{ role: "tool" }]);
});

test("a replace that misses needs no approval, unless reading the file would", async () => {
  const miss = (path: string) => ({ name: "replace", input: { path, old: "two", new: "three" } });
  const { conversation } = await startConversation({
    script: [{ calls: [miss("a"), miss(".env")] }, "Done."],
    files: { a: "one", ".env": "one" },
    interactive: false,
  });
  await conversation.turn("Go");
  expect(conversation.results()).toMatchObject([
    { status: "error", text: expect.stringContaining("not in a") },
    { status: "denied" },
  ]);
});

test("a failing call is stopped also when each repeat comes with one that succeeds", async () => {
  const calls = ["here.txt", "missing.txt"].map((path) => ({ name: "read", input: { path } }));
  const { conversation, model } = await startConversation({ script: () => ({ calls }), files: { "here.txt": "x" } });
  expect(await conversation.turn("go")).toBe("failed");
  expect(model.requests).toHaveLength(5);
});

test("arguments that keep breaking off, each time elsewhere, end the turn", async () => {
  let content = "";
  const script = () => {
    content += "la";
    return { calls: [{ name: "write", arguments: `{"path":"poem.txt","content":"${content}` }] };
  };
  const { conversation, model } = await startConversation({ script });
  expect(await conversation.turn("go")).toBe("failed");
  expect(model.requests).toHaveLength(5);
});

test("an empty reply is pointed out, and a server that counts no tokens has an unknown cost", async () => {
  const events = [{ choices: [{ index: 0, delta: {}, finish_reason: "stop" }] }];
  const { conversation } = await startConversation({ script: [{ events }] });
  await conversation.turn("go");
  expect(conversation.entries("notice")).toMatchObject([{ text: expect.stringContaining("without a word") }]);
  expect((await conversation.send("/context")).report).toContain("Cost so far | unknown");
});
