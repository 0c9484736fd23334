import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { follow, startConversation, startHost } from "../support/host.ts";

const write = { calls: [{ name: "write", input: { path: "a.txt", content: "a" } }] };

test("plan mode refuses changes in auto, survives a restart, and ends only at the user's word", async () => {
  const script = [write, "The plan.", write, "Done."];
  const settings = { modelRoles: { default: "test/scripted", plan: "test/thinker" } };
  const { conversation, project, model, host, home } = await startConversation({
    script,
    settings,
    approvalMode: "auto",
  });
  await conversation.turn("/plan add a file");
  expect(model.requests[0].raw).toContain("Plan mode is on");
  expect(conversation.results()).toMatchObject([{ status: "denied" }]);
  expect(existsSync(join(project, "a.txt"))).toBe(false);
  await host.close();

  const restarted = startHost(home);
  const resumed = await follow(restarted, conversation.id);
  expect(resumed.state).toMatchObject({ planning: true, model: "test/scripted" });
  await restarted.request("conversations.configure", { id: resumed.id, planning: false });
  await resumed.turn("Carry it out.");
  expect(model.requests[2].raw).toContain("Plan mode is off");
  expect(model.requests.map((request) => request.model)).toEqual(["thinker", "thinker", "scripted", "scripted"]);
  expect(existsSync(join(project, "a.txt"))).toBe(true);
});

test("switching to plan mode withdraws a waiting approval", async () => {
  const { conversation, host } = await startConversation({ script: [write, "Very well."] });
  await conversation.send("go");
  await conversation.approval();
  await host.request("conversations.configure", { id: conversation.id, planning: true });
  await conversation.ended();
  expect(conversation.results()).toMatchObject([{ status: "denied", text: expect.stringContaining("Plan mode") }]);
});
