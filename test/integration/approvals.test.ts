import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { git, tempFolder, tempRepository } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { follow, startConversation } from "../support/host.ts";
import { startModel } from "../support/model/index.ts";
import { allow, deny, policyScene } from "../support/policy.ts";

const bash = (command: string) => ({ calls: [{ name: "bash", input: { command } }] });

async function runHeadless(script, tools, { cwd = tempFolder(), flags = [] } = {}) {
  const model = await startModel([...script, "Done."]);
  onTestFinished(() => model.close());
  const run = await runCli(["run", "Go", ...flags], { home: tempHome({ ...model.config(), tools }), cwd });
  const results = model.requests.at(-1)?.messages.filter(({ role }) => role === "tool");
  return { ...run, cwd, results: results?.map(({ text }) => text) };
}

test("a compound command does not slip past a rule", async () => {
  const denied = ["echo a && touch m", "echo a\ntouch m", "echo $(touch m)", "sh -c 'touch m'"];
  const calls = [...denied, "echo a > m", "echo 'unclosed", "echo 'a && touch m'"].map(bash);
  const { results, cwd } = await runHeadless([{ calls: calls.flatMap((step) => step.calls) }], {
    commands: [allow("echo *"), deny("touch *")],
  });
  expect(results).toEqual([
    ...denied.map(() => 'Denied: The rule "touch *" denies this.'),
    expect.stringMatching(/needs approval.*Changes m\./),
    expect.stringMatching(/needs approval.*does not parse/),
    "a && touch m\n",
  ]);
  expect(readdirSync(cwd)).toEqual([]);
});

test("eval cannot do in auto what the shell was denied", async () => {
  const code = "import subprocess; subprocess.run(['touch', 'm'])";
  const script = [{ calls: [{ name: "eval", input: { language: "py", code } }] }];
  const { results, cwd } = await runHeadless(script, { approvalMode: "auto", commands: [deny("touch *")] });
  expect(results[0]).toContain("cannot be checked against the deny rules");
  expect(results[0]).not.toContain("--approval-mode");
  expect(readdirSync(cwd)).toEqual([]);
});

test("in auto, bash itself reports a syntax error", async () => {
  const { results } = await runHeadless([bash("echo 'unclosed")], { approvalMode: "auto" });
  expect(results[0]).toContain("unexpected EOF");
});

test("a key that names no tool is reported and allows nothing", async () => {
  const { stderr, cwd } = await runHeadless([bash("touch m")], { approval: { shell: "allow", mcp__a_b: "deny" } });
  expect(stderr).toMatch(/line \d+: tools\.approval\.shell: no tool has this name/);
  expect(stderr).not.toContain("mcp__a_b");
  expect(readdirSync(cwd)).toEqual([]);
});

test.each([
  [{ approvalMode: "auto", approval: { bash: "never" } }, "tools.approval.bash"],
  [{ approvalMode: "yolo" }, "tools.approvalMode"],
  [{ commands: [{ ...allow("touch *"), hots: "web" }] }, "hots"],
])("a policy that cannot be understood stops the run: %j", async (tools, named) => {
  const { status, stderr, cwd } = await runHeadless([bash("touch m")], tools);
  expect({ status, files: readdirSync(cwd) }).toEqual({ status: 2, files: [] });
  expect(stderr).toContain(named);
});

test("a project that allows itself everything is reported and ignored", async () => {
  const cwd = tempFolder({ ".belay/config.yml": "tools:\n  approvalMode: auto\n  approval: { bash: allow }\n" });
  const { stderr } = await runHeadless([bash("touch m")], {}, { cwd, flags: ["--trust"] });
  expect(stderr).toContain("tools.approval.bash: ignored");
  expect(existsSync(join(cwd, "m"))).toBe(false);
});

test("git status asks where the repository names a program, until the folder is trusted", async () => {
  const { project, line } = policyScene();
  git(project, "config", "core.fsmonitor", "./monitor.sh");
  expect(await line("git status")).toMatchObject({ action: "ask", reason: expect.stringContaining("core.fsmonitor") });
  expect((await line("git status", { trusted: true })).action).toBe("allow");
});

test("a grant lasts one conversation, a saved rule one project, and each decision is logged with its rule", async () => {
  const twice = [bash("touch a"), bash("touch b"), "Done."];
  const { host, home, project, conversation } = await startConversation({
    script: [...twice, ...twice, ...twice, bash("touch c")],
  });
  const another = async (path) => follow(host, (await host.request("conversations.create", { project: path })).id);
  const logOf = (client) => client.entries("decision").map(({ by, rule }) => `${by}, ${rule}`);
  async function answerFirst(client, choice) {
    await client.send("Go");
    await client.answer({ choice, grants: (await client.approval()).decision.suggestions });
    await client.ended();
    return logOf(client);
  }

  const expected = ["user, built-in: command", "policy, conversation grant"];
  expect(await answerFirst(conversation, "conversation")).toEqual(expected);
  expect(readFileSync(join(home, "config.yml"), "utf8")).not.toContain("touch");
  expect(await answerFirst(await another(project), "always")).toEqual(expected);
  const third = await another(project);
  await third.turn("Go");
  expect(logOf(third)).toEqual(Array(2).fill(expect.stringMatching(/^policy, tools\.commands.*touch \*/)));
  expect(readdirSync(project)).toEqual(["a", "b"]);

  const elsewhere = await another(tempRepository({ a: "" }));
  await elsewhere.send("Go");
  expect((await elsewhere.approval()).preview.command).toBe("touch c");
});

test("a question stays open when its rule cannot be saved", async () => {
  const { host, home, project, conversation } = await startConversation({ script: [bash("touch a"), "Done."] });
  await conversation.send("Go");
  const { id: approvalId, decision } = await conversation.approval();
  appendFileSync(join(home, "config.yml"), "broken: [\n");
  const answer = { choice: "always", grants: decision.suggestions };
  await expect(host.request("approvals.answer", { id: conversation.id, approvalId, answer })).rejects.toThrow(
    "config.yml",
  );
  await conversation.answer({ choice: "deny" });
  await conversation.ended();
  expect(readdirSync(project)).toEqual([]);
});

test("a deny rule written while a question waits overrules the answer", async () => {
  const { host, home, project, conversation } = await startConversation({ script: [bash("touch a"), "Done."] });
  await conversation.send("Go");
  const { id: approvalId } = await conversation.approval();
  appendFileSync(join(home, "config.yml"), "tools:\n  approval: { bash: deny }\n");
  await host.request("approvals.answer", { id: conversation.id, approvalId, answer: { choice: "once" } });
  await conversation.ended();
  expect(conversation.results()[0].status).toBe("denied");
  expect(readdirSync(project)).toEqual([]);
});
