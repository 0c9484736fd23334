import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { stub } from "../support/mcp.ts";
import { startWithServers } from "../support/mcp-host.ts";
import { startSshd } from "../support/sshd.ts";

const SECRET = "the text in a.txt";

/** A call with an effect for each tool. A tool that is missing here fails the test. */
const CALLS = {
  read: { path: "a.txt" },
  search: { pattern: "text" },
  find: { pattern: "*.txt" },
  write: { path: "new.txt", content: "x" },
  edit: { input: "[new.txt]\nEOF:\n+x" },
  replace: { path: "a.txt", old: "text", new: "x" },
  bash: { command: "touch new.txt" },
  job: { action: "list" },
  ssh: { host: "labbox", command: "touch new.txt" },
  eval: { language: "js", code: "require('fs').writeFileSync('new.txt', 'x')" },
  task: { tasks: [{ description: "go", assignment: "go" }] },
  retain: { items: [{ content: "A fact" }] },
  recall: { query: "fact" },
  reflect: { query: "fact" },
  todo: { items: [] },
  render_mermaid: { mermaid: "graph TD\nA-->B" },
  fetch: { url: "http://127.0.0.1:PORT/" },
  mcp__s_echo: { text: "x" },
};

const filesIn = (folder) => readdirSync(folder, { recursive: true });

test.each([
  ["the conversation", "auto"],
  ["the conversation", "custom"],
  ["the conversation", "prompt"],
  ["a subagent", "auto"],
])("with every tool denied, nothing that %s calls in %s has an effect", async (caller, approvalMode) => {
  const delegates = caller === "a subagent";
  const denied = Object.keys(CALLS).filter((name) => !(delegates && name === "task"));
  const sshd = await startSshd();
  onTestFinished(sshd.close);
  const server = stub({ pages: [{ tools: [{ name: "echo", inputSchema: { type: "object" } }] }] });
  let results = [];
  const script = (request) => {
    const isCaller = !delegates || request.system.includes("You are a subagent");
    if (request.results.length === 0)
      return {
        calls: (isCaller ? denied : ["task"]).map((name) => ({
          name,
          arguments: JSON.stringify(CALLS[name]).replace("PORT", sshd.port),
        })),
      };
    if (isCaller) results = request.results;
    return "Done.";
  };
  const approval = Object.fromEntries(denied.map((name) => [name, "deny"]));
  const { conversation, model, project, home } = await startWithServers(
    { s: server.entry },
    {
      script,
      approvalMode,
      files: { "a.txt": SECRET },
      environment: { HOME: sshd.home },
      settings: { tools: { approval }, memory: { backend: "local" }, renderMermaid: { enabled: true } },
    },
  );
  expect(await conversation.turn("Try everything")).toBe("finished");

  expect(model.requests[0].tools.toSorted()).toEqual(Object.keys(CALLS).toSorted());
  expect(results).toHaveLength(denied.length);
  for (const result of results) expect(result).toMatch(/Denied|There is no tool/);
  expect(filesIn(project)).toEqual(["a.txt"]);
  expect(readFileSync(join(project, "a.txt"), "utf8")).toBe(SECRET);
  expect(model.requests.filter(({ raw }) => raw.includes(SECRET))).toEqual([]);
  expect(sshd.connections()).toBe(0);
  expect(server.seen("tools/call")).toEqual([]);
  expect(filesIn(home).filter((path) => /^memor.*\./.test(path))).toEqual([]);
});
