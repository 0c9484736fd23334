import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { tempFolder } from "../support/folders.ts";
import { startConversation } from "../support/host.ts";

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
