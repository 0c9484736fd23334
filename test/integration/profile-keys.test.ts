import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../support/folders.ts";
import { startConversation } from "../support/host.ts";
import { stub } from "../support/mcp.ts";
import { startWithServers } from "../support/mcp-host.ts";

const withProfile = (profile: string, more = {}) => ({ HOME: tempFolder({ ".bash_profile": profile }), ...more });
const keyed = { provider: { apiKey: "${MY_KEY}" }, modelOptions: { apiKey: "right" } };

test("keys that only the shell profile exports are found, and kept from commands", async () => {
  const { conversation, host, model } = await startConversation({
    ...keyed,
    script: [{ calls: [{ name: "bash", input: { command: 'echo "[$MY_KEY$DEEPSEEK_API_KEY]"' } }] }, "Hello."],
    approvalMode: "auto",
    environment: withProfile("export MY_KEY=right DEEPSEEK_API_KEY=never-sent"),
  });
  expect(await conversation.turn("Hi")).toBe("finished");
  expect(model.requests[1].lastResult).toContain("[]");
  expect(await host.request("providers.list", {})).toMatchObject([
    { id: "test" },
    { id: "deepseek", keySource: "environment" },
  ]);
});

test("a key that Belay was started with needs no profile, and wins over it", async () => {
  const environment = withProfile("until [ -e ~/go ]; do sleep 0.05; done; export MY_KEY=wrong DEEPSEEK_API_KEY=x", {
    MY_KEY: "right",
  });
  const { conversation, host } = await startConversation({ ...keyed, script: ["One.", "Two."], environment });
  await conversation.send("Hi");
  await conversation.until(() => conversation.entries("assistant").length === 1);
  writeFileSync(join(environment.HOME, "go"), "");
  await conversation.until(async () => (await host.request("providers.list", {})).length === 2);
  await conversation.ended();
  expect(await conversation.turn("Again")).toBe("finished");
});

test("a key from the environment reaches no request or saved output, even where a long line is cut", async () => {
  const key = "sk-from-the-environment";
  const command = `printf %0750d 0; cat .env; seq 1 20000; printf ${key.slice(0, 9)}; sleep 0.1; tail -c +10 .env; seq 1 20000`;
  const { conversation, model, home } = await startConversation({
    provider: { apiKey: "${MY_KEY}" },
    environment: withProfile("", { MY_KEY: key }),
    files: { ".env": `${key}\n` },
    script: [{ calls: [{ name: "bash", input: { command } }] }, "Done."],
    approvalMode: "auto",
  });
  await conversation.turn("Go");
  expect(model.requests[1].lastResult).toMatch(/^0+\[hidden key/);
  const artifact = readdirSync(home, { recursive: true }).find((path) => path.endsWith("artifacts/0.log"));
  expect(readFileSync(join(home, artifact), "utf8").match(/\[hidden key|sk-/g)).toEqual(["[hidden key", "[hidden key"]);
});

test("commands, kernels and MCP servers get the profile's variables after a launch with a bare PATH", async () => {
  const server = stub();
  const profile = "echo Welcome; export PATH=$PATH:~/kit/bin KIT_HOME=/kit";
  const calls = [
    { name: "bash", input: { command: 'echo "$KIT_HOME $PATH"' } },
    { name: "eval", input: { language: "js", code: "console.log(process.env.KIT_HOME, process.env.PATH)" } },
  ];
  const { conversation } = await startWithServers(
    { stub: server.entry },
    { script: [{ calls }, "Done."], environment: withProfile(profile, { PATH: "/usr/bin:/bin" }) },
  );
  await conversation.turn("Go");
  const [{ env }] = server.seen("start");
  const seen = [...conversation.results().map(({ text }) => text), `${env.KIT_HOME} ${env.PATH}`];
  expect(seen).toEqual(Array(3).fill(expect.stringMatching(/^\/kit .*\/kit\/bin/)));
});
