import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { textOf } from "../../main/protocol/text.ts";
import { ConversationLog } from "../../main/storage/conversations/log.ts";
import { follow, startConversation, startHost } from "../support/host.ts";

const write = { calls: [{ name: "write", input: { path: "a.txt", content: "a" } }] };
const echo = (request) => `Re: ${request.lastUserText}`;
const said = (conversation) => conversation.entries("user").map(({ content }) => textOf(content));
const replies = (conversation) => conversation.entries("assistant").map(({ parts }) => textOf(parts));

/** A turn that waits for an approval, with messages sent meanwhile. */
async function busy(messages) {
  const started = await startConversation({ script: echo });
  const { conversation, host, model } = started;
  model.push(write);
  await conversation.send("first");
  await conversation.approval();
  for (const [text, when] of messages) await host.request("conversations.send", { id: conversation.id, text, when });
  await conversation.until(({ queued }) => queued.length === messages.length);
  const queue = (method, index, more = {}) =>
    host.request(method, { id: conversation.id, messageId: conversation.state.queued[index].id, ...more });
  return { ...started, queue };
}

test("a steering message goes in at the next step, and each queued one gets a turn afterwards", async () => {
  const { conversation, queue } = await busy([
    ["later", "later"],
    ["steer", "now"],
    ["drop", "later"],
    ["typo", "later"],
  ]);
  await queue("queue.edit", 3, { text: "last" });
  await queue("queue.remove", 2);
  await conversation.answer();
  await conversation.until(({ running }) => !running && replies(conversation).length === 4);
  expect(replies(conversation)).toEqual(["", "Re: steer", "Re: later", "Re: last"]);
});

test("Stop pauses the queue, which survives a restart", async () => {
  const { conversation, host, home } = await busy([["later", "later"]]);
  await conversation.stop();
  await host.close();
  const restarted = startHost(home);
  const resumed = await follow(restarted, conversation.id);
  expect(said(resumed)).toEqual(["first"]);
  await restarted.request("queue.send", { id: resumed.id, messageId: resumed.state.queued[0].id });
  await resumed.ended();
  expect(replies(resumed).at(-1)).toBe("Re: later");
  expect(resumed.state.queued).toEqual([]);
});

test("an edited message starts another version, and the first can be had back", async () => {
  const { conversation, host, model, home } = await startConversation({ script: echo, approvalMode: "auto" });
  const { id } = conversation;
  for (const text of ["one", "two", "three"]) await conversation.turn(text);
  await conversation.send("/context");
  await host.request("conversations.configure", { id, approvalMode: "prompt" });
  await host.request("conversations.resend", { id, entryId: conversation.entries("user")[1].id, text: "2" });
  await conversation.until(({ running }) => !running && replies(conversation).at(-1) === "Re: 2");
  expect(model.requests.at(-1).messages.map(({ text }) => text)).toEqual(["one", "Re: one", "2"]);
  await host.close();

  const restarted = startHost(home);
  const resumed = await follow(restarted, id);
  expect(resumed.state.approvalMode).toBe("prompt");
  for (const version of [
    ["one", "two", "three"],
    ["one", "2"],
    ["one", "two", "three"],
  ]) {
    await restarted.request("conversations.switch", { id, leafId: resumed.entries("branch").at(-1).others.at(-1) });
    await expect.poll(() => said(resumed)).toEqual(version);
  }
  expect(resumed.entries("branch")).toHaveLength(1);
  expect(await resumed.turn("four")).toBe("finished");
});

test("a fork has the history and its artifacts, and outlives its source", async () => {
  const flood = { calls: [{ name: "bash", input: { command: "seq 1 50000" } }] };
  const reread = { calls: [{ name: "read", input: { path: "artifact://0:25000" } }] };
  const script = [flood, "Done.", "Second.", reread, "Read."];
  const { conversation, host, home } = await startConversation({ script, approvalMode: "auto" });
  await conversation.turn("one");
  await conversation.turn("two");
  const { id } = await host.request("conversations.fork", {
    id: conversation.id,
    before: conversation.entries("user")[1].id,
  });
  rmSync(join(home, "conversations", conversation.id), { recursive: true });
  const fork = await follow(host, id);
  await fork.turn("another two");
  expect(said(fork)).toEqual(["one", "another two"]);
  expect(fork.results().at(-1).text).toContain("25000");
});

test("a fork that fails part-way leaves nothing behind", async () => {
  const { conversation, host, home } = await startConversation({ script: echo });
  await conversation.turn("one");
  const { append } = ConversationLog.prototype;
  const diskFills = vi.spyOn(ConversationLog.prototype, "append").mockImplementation(function (entry) {
    if (entry.type === "assistant") throw new Error("no space left on device");
    return append.call(this, entry);
  });
  onTestFinished(() => diskFills.mockRestore());
  await expect(host.request("conversations.fork", { id: conversation.id })).rejects.toThrow("no space left");
  expect(readdirSync(join(home, "conversations"))).toEqual([conversation.id]);
});

test("a fork taken during a call says so, and keeps the stricter choices of its source", async () => {
  const script = [{ calls: [{ name: "bash", input: { command: "touch made" } }] }, "Forked."];
  const { conversation, host, model } = await startConversation({ script, approvalMode: "prompt" });
  await conversation.send("one");
  await conversation.approval();
  const fork = await follow(host, (await host.request("conversations.fork", { id: conversation.id })).id);
  expect(fork.state.approvalMode).toBe("prompt");
  expect(await fork.turn("two")).toBe("finished");
  expect(fork.results()).toMatchObject([{ status: "notRun", text: expect.stringContaining("was forked") }]);
  expect(conversation.state.approvals).toHaveLength(1);
  expect(model.rejections).toEqual([]);
});

test("an edit that is sent twice does not stop the turn that it began", async () => {
  const script = ["First.", { calls: [{ name: "write", input: { path: "a.txt", content: "a" } }] }, "Second."];
  const { conversation, host } = await startConversation({ script });
  await conversation.turn("one");
  const edit = { id: conversation.id, entryId: conversation.entries("user")[0].id, text: "uno" };
  await host.request("conversations.resend", edit);
  await expect(host.request("conversations.resend", edit)).rejects.toThrow("not in this version");
  await conversation.answer();
  await conversation.until(({ running }) => !running);
  expect(conversation.state.outcome).toBe("finished");
});
