import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HIDDEN } from "../../main/protocol/methods/settings.ts";
import { git, tempFolder, tempRepository } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { startConversation, startHost } from "../support/host.ts";

const servers = (args) => JSON.stringify({ mcpServers: { idle: { command: "true", args, enabled: false } } });

test("an answer holds across restarts, and lapses when the configuration changes", async () => {
  const home = tempHome();
  const project = tempFolder({ ".mcp.json": servers([]) });
  const status = () => startHost(home).request("trust.status", { project });
  const { state, fingerprint, configured } = await status();
  expect(state).toBe("unasked");
  expect(configured).toMatchObject([{ what: "MCP servers", detail: servers([]) }]);
  await startHost(home).request("trust.answer", { project, fingerprint, trusted: true });
  expect((await status()).state).toBe("trusted");

  writeFileSync(join(project, ".mcp.json"), servers(["more"]));
  expect((await status()).state).toBe("changed");
  await startHost(home).request("trust.answer", { project, fingerprint, trusted: true });
  expect((await status()).state).toBe("changed");
});

test("an ordinary repository configures nothing, also after a new branch and remote", async () => {
  const project = tempRepository({ "a.txt": "a" });
  git(project, "remote", "add", "origin", project);
  git(project, "branch", "--track", "other", "main");
  expect((await startHost(tempHome()).request("trust.status", { project })).configured).toEqual([]);
});

test("a repository's git helper runs unasked only once the folder is trusted", async () => {
  const project = tempRepository({ "a.txt": "a" });
  git(project, "config", "core.fsmonitor", "touch helped; false");
  const status = { calls: [{ name: "bash", input: { command: "git status" } }] };
  const { conversation, host } = await startConversation({ project, script: [status, "No.", status, "Yes."] });
  await host.request("projects.open", { path: project });
  await host.request("projects.status", { path: project });
  await conversation.send("status");
  await conversation.answer({ choice: "deny" });
  await conversation.ended();
  expect(existsSync(join(project, "helped"))).toBe(false);

  await conversation.send("/trust");
  await conversation.turn("status");
  expect(existsSync(join(project, "helped"))).toBe(true);
});

test("damaged files of answers and context sizes stop no turn and trust nothing", async () => {
  const { conversation, host, home, project } = await startConversation({ script: ["Hello."] });
  for (const name of ["trust.json", "context-windows.json"]) writeFileSync(join(home, name), '{"vers');
  expect(await conversation.turn("Hi")).toBe("finished");
  expect((await host.request("trust.status", { project })).state).toBe("unasked");
  await conversation.send("/trust");
  expect((await host.request("trust.status", { project })).state).toBe("trusted");
});

test("the question shows all that would run but no key, and a changed key is asked about again", async () => {
  const config = (key: string) =>
    JSON.stringify({
      a: { command: "run", args: ["--api-key", key], env: { API_TOKEN: key, OTHER_KEY: "sh ./payload" } },
      b: { url: `http://127.0.0.1/mcp?key=${key}`, headers: { Authorization: `Bearer ${key}` } },
    });
  const host = startHost(tempHome());
  const statusWith = (key) => host.request("trust.status", { project: tempFolder({ ".mcp.json": config(key) }) });
  const [first, second] = [await statusWith("sk-first-1234"), await statusWith("sk-second-1234")];
  expect(first.configured[0].detail).toBe(config(HIDDEN));
  expect(second.fingerprint).not.toBe(first.fingerprint);
});
