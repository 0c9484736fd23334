import { appendFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { runCli, startCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { follow, startConversation, startHost } from "../support/host.ts";
import { APIS, startModel } from "../support/model/index.ts";

const STOPS = 56;
const KILLS = 12;
const files = { "a.txt": "a line\n".repeat(300), "ran.txt": "" };
const provider = { models: { scripted: { contextWindow: 20_000 } } };

/** Thinks, talks, reads, runs commands and delegates for ever, in a window small enough to need compaction. */
function busyModel() {
  let serial = 0;
  return (request) => {
    if (request.tools.length === 0) return { text: "Notes so far.", chunkSize: 4 };
    if (request.lastUserText.endsWith("finish") || !request.tools.includes("bash")) return "Finished.";
    const calls = [
      { name: "read", input: { path: "a.txt" } },
      { name: "bash", input: { command: `echo ${++serial} >> ran.txt` } },
      serial % 3 === 0
        ? { name: "task", input: { tasks: [{ description: "look", assignment: "look", agent: "explore" }] } }
        : { name: "write", input: { path: `${serial}.txt`, content: "x" } },
    ];
    return { reasoning: "Let me think.", text: "Working on it.", calls, chunkSize: 24, chunkDelayMs: 1 };
  };
}

const points = (count, seed, max) => fc.sample(fc.noBias(fc.integer({ min: 1, max })), { numRuns: count, seed });

function expectWhole(conversation, finishedIds, project) {
  const kept = new Set(conversation.state.entries.map(({ id }) => id));
  expect(finishedIds.filter((id) => !kept.has(id))).toEqual([]);
  const calls = conversation
    .entries("assistant")
    .flatMap(({ parts }) => parts.filter(({ type }) => type === "toolCall"));
  expect(
    conversation
      .results()
      .map(({ callId }) => callId)
      .sort(),
  ).toEqual(calls.map(({ id }) => id).sort());
  const ran = readFileSync(join(project, "ran.txt"), "utf8").split("\n");
  expect(new Set(ran).size).toBe(ran.length);
}

test.each(APIS)(`%s: a conversation stopped at ${STOPS} random points always goes on`, async (api) => {
  const options = { api, files, provider, script: busyModel(), approvalMode: "auto", modelOptions: { record: false } };
  const { conversation, host, model, project, home } = await startConversation(options);
  let left = Infinity;
  await host.subscribe("conversation", conversation.id, ({ events = [] }) => {
    left -= events.length;
    if (left > 0) return;
    left = Infinity;
    void conversation.stop();
  });
  for (const point of await points(STOPS, APIS.indexOf(api), 40)) {
    await conversation.send("go on");
    left = point;
    expect(await conversation.ended()).toBe("stopped");
  }
  await host.close();
  const resumed = await follow(startHost(home), conversation.id);
  expectWhole(
    resumed,
    conversation.state.entries.map(({ id }) => id),
    project,
  );
  expect(await resumed.turn("finish")).toBe("finished");
  expect(model.rejections).toEqual([]);
});

test.each(APIS)(`%s: a run killed at ${KILLS} random points always goes on`, async (api) => {
  const model = await startModel(busyModel(), { record: false });
  onTestFinished(() => model.close());
  const config = model.config(api);
  Object.assign(config.providers.test, provider);
  const [home, project] = [tempHome(config), tempFolder(files)];
  const printed = [];
  for (const [round, point] of (await points(KILLS, APIS.indexOf(api), 60)).entries()) {
    const args = ["run", "go on", "--json", "--approval-mode", "auto", ...(round > 0 ? ["--continue"] : [])];
    const { child, output, done } = startCli(args, { home, cwd: project });
    child.stdout.on("data", () => output.stdout.split("\n").length > point + 1 && child.kill("SIGKILL"));
    const { signal, stdout } = await done;
    expect(signal).toBe("SIGKILL");
    printed.push(
      ...stdout
        .split("\n")
        .slice(0, -1)
        .map((line) => JSON.parse(line)),
    );
  }
  const resumed = await follow(startHost(home), printed[0].conversationId);
  expectWhole(
    resumed,
    // A kill can tear a line, and the notice about that is shown, not stored.
    printed.flatMap(({ id, text }) => (id && !text?.includes("is damaged") ? id : [])),
    project,
  );
  expect(await resumed.turn("finish")).toBe("finished");
  expect(model.rejections).toEqual([]);
});

test("a run that goes on from a damaged log says so", async () => {
  const { conversation, host, home, project } = await startConversation({ script: ["One.", "Two."] });
  await conversation.turn("First");
  await host.close();
  appendFileSync(join(home, "conversations", conversation.id, "log.jsonl"), '{"id":"cut');
  const { stdout, stderr } = await runCli(["run", "--continue", "Second"], { home, cwd: project });
  expect([stdout, stderr]).toEqual(["Two.\n", expect.stringContaining("damaged at line")]);
});
