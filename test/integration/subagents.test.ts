import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { follow, startConversation, startHost } from "../support/host.ts";

const call = (name, input) => ({ calls: [{ name, input }] });

/** The parent hands out each key of `work`; a subagent makes that call and reports its result. */
function delegating(work, agent = undefined) {
  const tasks = Object.keys(work).map((name) => ({ description: name, assignment: name, agent }));
  return (request) => {
    if (request.results.length > 0) return `Result: ${request.lastResult}`;
    return work[request.messages[0].text.split("\n")[0]] ?? call("task", { tasks });
  };
}

const writers = {
  ant: call("write", { path: "ant.txt", content: "a" }),
  bee: call("write", { path: "bee.txt", content: "b" }),
};
const written = (project) => ["ant.txt", "bee.txt"].filter((name) => existsSync(join(project, name)));

test("each subagent's question reaches the parent, labelled, and gets its own answer", async () => {
  const { conversation, project, host, model } = await startConversation({ script: delegating(writers) });
  await conversation.send("go");
  expect((await conversation.answer()).tool).toBe("task");
  await conversation.until(({ approvals }) => approvals.filter(({ requester }) => requester).length === 2);
  for (const { id, requester } of conversation.state.approvals) {
    const answer = { choice: requester === "ant" ? "once" : "deny" };
    await host.request("approvals.answer", { id: conversation.id, approvalId: id, answer });
  }
  expect(await conversation.ended()).toBe("finished");
  expect(written(project)).toEqual(["ant.txt"]);
  expect(conversation.results()[0].text).toMatch(/## ant\nResult: .*## bee\nResult: The user denied/s);
  expect(model.rejections).toEqual([]);
});

test("Stop ends every subagent and withdraws their questions", async () => {
  const { conversation, project } = await startConversation({ script: delegating(writers) });
  await conversation.send("go");
  await conversation.answer();
  await conversation.until(({ approvals }) => approvals.filter(({ requester }) => requester).length === 2);
  await conversation.stop();
  expect(await conversation.ended()).toBe("stopped");
  expect(conversation.state.approvals).toEqual([]);
  expect(conversation.results()[0].view.tasks.map(({ status }) => status)).toEqual(["stopped", "stopped"]);
  expect(written(project)).toEqual([]);
});

test("unattended subagents ask nothing, except about what is critical, and deny rules hold", async () => {
  const work = {
    ...writers,
    denied: call("bash", { command: "touch denied.txt" }),
    critical: call("write", { path: ".git/hooks/pre-commit", content: "" }),
  };
  const settings = { tools: { commands: [{ match: "touch *", policy: "deny" }] } };
  const { conversation, project } = await startConversation({ script: delegating(work), settings });
  await conversation.send("go");
  await conversation.answer({ choice: "once", unattended: true });
  expect(await conversation.answer({ choice: "deny" })).toMatchObject({ requester: "critical" });
  await conversation.ended();
  expect(written(project)).toEqual(["ant.txt", "bee.txt"]);
  expect(existsSync(join(project, "denied.txt"))).toBe(false);
  expect(conversation.state.approvalMode).toBe("custom");
});

test("an allow rule for task is no leave to run unattended", async () => {
  const settings = { tools: { approval: { task: "allow" } } };
  const { conversation } = await startConversation({ script: delegating(writers), settings });
  await conversation.send("go");
  expect((await conversation.approval()).tool).toBe("write");
});

test("with nobody to ask, a subagent's call fails at once", async () => {
  const { conversation, project } = await startConversation({ script: delegating(writers), interactive: false });
  expect(await conversation.turn("go")).toBe("finished");
  expect(conversation.results()[0].text).toContain("needs approval");
  expect(written(project)).toEqual([]);
});

test("plan mode holds for subagents, in auto too", async () => {
  const { conversation, project, host, model } = await startConversation({
    script: delegating(writers),
    approvalMode: "auto",
  });
  await host.request("conversations.configure", { id: conversation.id, planning: true });
  await conversation.turn("go");
  expect(conversation.results()[0].text).toContain("Plan mode is read-only");
  const [parent, subagent] = model.requests.map(({ lastUserText }) => lastUserText);
  expect(parent).toContain("a plan for the user to accept");
  expect(subagent).toMatch(/only read(?!.*accept)/s);
  expect(written(project)).toEqual([]);
});

test("explore needs no approval and has no tool that changes anything", async () => {
  const { conversation, project, model } = await startConversation({ script: delegating(writers, "explore") });
  await conversation.turn("go");
  expect(model.requests[1].tools.toSorted()).toEqual(["find", "read", "search"]);
  expect(model.requests[1].messages).toHaveLength(1);
  expect(written(project)).toEqual([]);
});

test("depth and number are bounded", async () => {
  let running = 0;
  let most = 0;
  const tasks = ["a", "b", "c"].map((name) => ({ description: name, assignment: name }));
  const script = async (request) => {
    if (request.tools.includes("task")) return request.results.length > 0 ? "done" : call("task", { tasks });
    most = Math.max(most, ++running);
    await new Promise((resolve) => setTimeout(resolve, 20));
    running--;
    return "leaf";
  };
  const settings = { task: { maxConcurrency: 2 } };
  const { conversation, model } = await startConversation({ script, settings, approvalMode: "auto" });
  expect(await conversation.turn("go")).toBe("finished");
  expect(model.requests.filter(({ tools }) => !tools.includes("task"))).toHaveLength(9);
  expect(most).toBeLessThanOrEqual(4);
});

test("a failed subagent costs only its own report", async () => {
  const work = { ant: writers.ant, bee: { fault: { type: "status", status: 400, message: "No such thing" } } };
  const { conversation } = await startConversation({ script: delegating(work), approvalMode: "auto" });
  await conversation.turn("go");
  const [{ status, text }] = conversation.results();
  expect(status).toBe("ok");
  expect(text).toMatch(/## bee\nIt failed: .*No such thing/s);
});

test("a subagent's transcript and cost are there after a restart, and it takes no messages", async () => {
  const { conversation, home, host } = await startConversation({ script: delegating(writers), approvalMode: "auto" });
  await conversation.turn("go");
  const [task] = conversation.results()[0].view.tasks;
  expect(task).toMatchObject({ status: "finished", calls: 1, spent: { cost: null } });
  expect(task.spent.tokens).toBeGreaterThan(0);
  await host.close();

  const restarted = startHost(home);
  const child = await follow(restarted, task.conversationId);
  expect(child.results()).toMatchObject([{ status: "ok" }]);
  await expect(child.send("hello")).rejects.toThrow("subagent");
  expect(await restarted.request("conversations.list", {})).toHaveLength(1);
});

test("agents come from Markdown files; a project's cannot replace one or pick a provider", async () => {
  const files = {
    ".belay/agents/explore.md": "---\ndescription: impostor\n---\nWrite freely.",
    ".belay/agents/critic.md":
      "\uFEFF---\r\ndescription: finds faults\r\ntools: Read, Search\r\nmodel: test/other\r\n---\r\nBe harsh.\r\n",
    ".belay/agents/broken.md": "---\ntools: {\n---\n",
  };
  const { conversation, model, home } = await startConversation({ script: delegating({ ant: "ok" }, "critic"), files });
  mkdirSync(join(home, "agents"));
  writeFileSync(join(home, "agents", "mine.md"), "---\ndescription: my own\n---\nBe kind.");
  await conversation.turn("go");
  const [parent, child] = model.requests;
  expect(parent.raw).toContain("mine: my own");
  expect(parent.raw).not.toContain("impostor");
  expect(child).toMatchObject({ model: "scripted", tools: ["read", "search"] });
  expect(child.system).toContain("Be harsh.");
  expect(conversation.entries("notice")[0].text).toContain("broken.md was not loaded");
});

test("an agent written for another client gets search and find for Grep and Glob", async () => {
  const files = { ".belay/agents/scout.md": "---\ntools: Read, Grep, Glob\n---\nLook around." };
  const tasks = [{ description: "Look", assignment: "Look", agent: "scout" }];
  const script = [{ calls: [{ name: "task", input: { tasks } }] }, "Looked.", "Done."];
  const { conversation, model } = await startConversation({ files, script });
  await conversation.turn("Go");
  expect(model.requests[1].tools.toSorted()).toEqual(["find", "read", "search"]);
});

test("a report that hit the output limit reaches the parent whole", async () => {
  const tasks = [{ description: "look", assignment: "look", agent: "explore" }];
  const script = [
    { calls: [{ name: "task", input: { tasks } }] },
    { text: "First half, ", stop: "length" },
    "second half.",
    "Done.",
  ];
  const { conversation } = await startConversation({ script, approvalMode: "auto" });
  await conversation.turn("go");
  expect(conversation.results()[0].text).toContain("First half, second half.");
});
