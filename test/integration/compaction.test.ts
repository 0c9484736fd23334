import { describe, expect, test } from "vitest";
import { follow, startConversation, startHost } from "../support/host.ts";
import { APIS } from "../support/model/index.ts";

const isSummary = (request) => request.tools.length === 0;
const files = { "notes.txt": "A line of no great interest.\n".repeat(40) };
const read = { reasoning: "Look again.", calls: [{ name: "read", input: { path: "notes.txt" } }] };

/** A request up to the bracket that closes its history. */
function withoutEnd({ raw, body }) {
  const history = JSON.stringify(body.messages ?? body.input);
  return raw.slice(0, raw.indexOf(history) + history.length - 1);
}

describe.each(APIS)("%s", (api) => {
  test("a long run finishes through repeated compaction, and between two each request extends the last", async () => {
    const STEPS = api === "openai-chat" ? 1000 : 150;
    let steps = 0;
    let previous = "";
    const faults = [];
    const script = (request) => {
      if (isSummary(request)) {
        previous = "";
        return `Notes after step ${steps}.`;
      }
      if (!request.raw.startsWith(previous)) faults.push(`step ${steps} rewrote the history`);
      if (!request.raw.includes("Keep the lighthouse lit")) faults.push(`step ${steps} lost the goal`);
      previous = withoutEnd(request);
      return ++steps > STEPS ? "Finished." : read;
    };
    const { conversation, model } = await startConversation({
      api,
      script,
      files,
      provider: { models: { scripted: { contextWindow: 16_000 } } },
      modelOptions: { record: false, maxBodyBytes: 80_000 },
    });
    expect(await conversation.turn("Keep the lighthouse lit")).toBe("finished");
    expect([...faults, ...model.rejections]).toEqual([]);
    expect(conversation.entries("compaction").length).toBeGreaterThan(STEPS / 60);
    expect(conversation.results()).toHaveLength(STEPS);
  });

  test("a history three times what the server takes is summarised in pieces", async () => {
    const script = (request) => (isSummary(request) ? "The notes." : "word ".repeat(2400));
    const modelOptions = { maxBodyBytes: Infinity };
    const { conversation, model, home, host } = await startConversation({ api, script, modelOptions });
    for (let turn = 0; turn < 10; turn++) await conversation.turn(`Question ${turn}`);
    modelOptions.maxBodyBytes = 40_000;
    expect(await conversation.turn("The last question")).toBe("finished");

    const accepted = model.requests.filter(({ raw }) => raw.length <= 40_000);
    expect(accepted.filter(isSummary).length).toBeGreaterThan(2);
    expect(accepted.at(-1).raw).toMatch(/Question 0.*The notes.*The last question/s);
    await host.close();
    const resumed = await follow(startHost(home), conversation.id);
    expect(resumed.entries("user")).toHaveLength(11);
    expect(await resumed.turn("One more")).toBe("finished");
    expect(model.rejections).toEqual([]);
  });

  test("when the tool definitions alone are too long, it stops and says so", async () => {
    const modelOptions = { maxBodyBytes: Infinity };
    const { conversation, model } = await startConversation({ api, script: () => "Fine.", modelOptions });
    for (let turn = 0; turn < 5; turn++) await conversation.turn(`Question ${turn}`);
    modelOptions.maxBodyBytes = 3000;
    expect(await conversation.turn("And now?")).toBe("failed");
    expect(conversation.entries("notice").at(-1).text).toContain("tool definitions alone");
    expect(model.requests.slice(5).filter((request) => !isSummary(request)).length).toBeLessThanOrEqual(3);
  });
});

test("one message too long for the model is named, and does not block the next", async () => {
  const { conversation } = await startConversation({ script: () => "Fine.", modelOptions: { maxBodyBytes: 40_000 } });
  expect(await conversation.turn("log line\n".repeat(20_000))).toBe("failed");
  expect(conversation.entries("notice").at(-1).text).toContain("your last message alone");
  expect(await conversation.turn("Never mind.")).toBe("finished");
});

test("one result too long for the model is summarised away", async () => {
  const script = (request) => (isSummary(request) ? "Read it." : request.raw.includes("Read it.") ? "Done." : read);
  const large = { "notes.txt": `${"wide ".repeat(100)}\n`.repeat(90) };
  const { conversation } = await startConversation({ script, files: large, modelOptions: { maxBodyBytes: 40_000 } });
  expect(await conversation.turn("Read the notes")).toBe("finished");
});

test("/compact passes on what to keep, and a summary that fails drops nothing", async () => {
  const failure = { fault: { type: "status", status: 400, message: "Not today" } };
  const script = ["one ".repeat(500), "two", failure, "three", "The notes.", "four"];
  const { conversation, model } = await startConversation({ script });
  await conversation.turn("First");
  await conversation.turn("Second");
  expect(await conversation.turn("/compact")).toBe("failed");
  await conversation.turn("Third");
  expect(model.requests.at(-1).raw).toContain("one one");

  expect(await conversation.turn("/compact the port numbers")).toBe("finished");
  expect(model.requests.at(-1).lastUserText).toContain("the port numbers");
  await conversation.turn("Fourth");
  expect(model.requests.at(-1).raw).not.toContain("one one");
  expect(model.requests.at(-1).raw).toMatch(/The notes.*Third.*three.*Fourth/s);
});

test("plan mode is told again after a compaction", async () => {
  const script = (request) => (isSummary(request) ? "The notes." : "word ".repeat(500));
  const { conversation, model } = await startConversation({ script });
  await conversation.turn("/plan First");
  await conversation.turn("Second");
  await conversation.turn("/compact");
  await conversation.turn("Third");
  expect(model.requests.at(-1).raw).toContain("Plan mode is on");
});

const tooLong = (message) => ({ fault: { type: "status", status: 400, message } });

test("an overflow is answered with a summary, however short the messages are", async () => {
  const script = ["One.", "Two.", tooLong("prompt too long; exceeded max context length"), "The notes.", "Three."];
  const { conversation, model } = await startConversation({ script });
  await conversation.turn("First");
  await conversation.turn("Second");
  expect(await conversation.turn("Third")).toBe("finished");
  expect(model.requests.at(-1).raw).toMatch(/First.*The notes.*Third/s);
});

test("a server whose count always says nearly full gets one summary, not one at each step", async () => {
  const script = (request) => ({
    text: isSummary(request) ? "The notes." : "Fine.",
    usage: { input: 95_000, output: 5 },
  });
  const provider = { models: { scripted: { contextWindow: 100_000 } } };
  const { conversation } = await startConversation({ script, provider });
  for (let turn = 0; turn < 5; turn++) expect(await conversation.turn(`Question ${turn}`)).toBe("finished");
  expect(conversation.entries("compaction")).toHaveLength(1);
});

test.each([
  ["cut off", { text: "Half of the no", stop: "length" }, "Half of the no"],
  ["empty", { reasoning: "Hm.", stop: "length" }, "[Agent] Use port 81."],
])("a summary that is %s does not end the turn", async (_name, summary, seen) => {
  const script = ["Use port 81.", tooLong("prompt is too long"), summary, "Done."];
  const { conversation, model } = await startConversation({ script });
  await conversation.turn("First");
  expect(await conversation.turn("Second")).toBe("finished");
  expect(model.requests.at(-1).raw).toContain(seen);
});

test("the task list and the skills in use outlast a summary that names neither", async () => {
  const items = [
    { text: "Trim the wick", status: "done" },
    { text: "Wind the clock", status: "doing" },
  ];
  const calls = [
    { name: "todo", input: { items } },
    { name: "read", input: { path: "skill://lamps" } },
  ];
  const script = [{ calls }, "One.", "The notes.", "Two."];
  const { conversation, model } = await startConversation({ script, files: { ".belay/skills/lamps/SKILL.md": "Oil" } });
  await conversation.turn("First");
  await conversation.turn("/compact");
  await conversation.turn("Second");
  expect(model.requests.at(-1).raw).toMatch(/\[done\] Trim the wick.*\[doing\] Wind the clock.*used skill:\/\/lamps/s);
});

test("a message queued during /compact follows it, and an edit from before it sees the old messages again", async () => {
  const summary = Promise.withResolvers();
  const script = (request) => (isSummary(request) ? summary.promise : "word ".repeat(500));
  const { conversation, model, host } = await startConversation({ script });
  await conversation.turn("First");
  await conversation.turn("Second");
  await conversation.send("/compact");
  await conversation.send("Third");
  summary.resolve("The notes.");
  await conversation.until(({ running }) => !running && conversation.entries("assistant").length === 3);
  expect(model.requests.at(-1).raw).toMatch(/The notes.*Third/s);

  const entryId = conversation.entries("user")[1].id;
  await host.request("conversations.resend", { id: conversation.id, entryId, text: "Another second" });
  await conversation.until(({ running }) => !running && conversation.entries("assistant").length === 2);
  expect(model.requests.at(-1).raw).toMatch(/First.*word word.*Another second/s);
  expect(model.requests.at(-1).raw).not.toContain("The notes");
  expect(model.rejections).toEqual([]);
});
