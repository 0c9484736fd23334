// Many conversations at once in one host, and long ones through the command line.
import assert from "node:assert/strict";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { createHost } from "../../main/host/index.ts";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { ran, said, seedConversation } from "../support/history.ts";
import { tempHome, testEnvironment } from "../support/home.ts";
import { startModel } from "../support/model/index.ts";
import { median, report, timeEach } from "./measure.ts";

const STEPS = 30;
const files = { "a.txt": "a line of text\n".repeat(200) };
const READ = { name: "read", input: { path: "a.txt" } };
const RUN = { name: "bash", input: { command: "true" } };

const model = await startModel(
  ({ raw }) => {
    const done = raw.split('"role":"tool"').length - 1;
    return done < STEPS ? { calls: [done % 2 ? READ : RUN] } : "Done.";
  },
  { strict: false, record: false },
);
const settings = { ...model.config(), tools: { approvalMode: "auto" } };

async function turnIn(host) {
  const { id } = await host.request("conversations.create", { project: tempFolder(files) });
  const { promise, resolve } = Promise.withResolvers();
  await host.subscribe("conversation", id, ({ events = [] }) => {
    for (const { status } of events) if (status?.outcome) resolve(status.outcome);
  });
  await host.request("conversations.send", { id, text: "Go" });
  assert.equal(await promise, "finished");
}

async function atOnce(count: number) {
  const host = createHost({ environment: testEnvironment(tempHome(settings)), interactive: true });
  await turnIn(host);
  const delays = monitorEventLoopDelay({ resolution: 1 });
  delays.enable();
  const [ms] = await timeEach(1, () => Promise.all(Array.from({ length: count }, () => turnIn(host))), 0);
  delays.disable();
  await host.close();
  return {
    Conversations: count,
    "All, ms": ms,
    "A step, ms": ms / count / STEPS,
    "Longest stall, ms": delays.max / 1e6,
  };
}

async function resumed(messages: number) {
  const [home, cwd] = [tempHome(settings), tempFolder()];
  const steps = Array.from({ length: messages / 2 }, (_, step) => ran(`make ${step}`, "some output\n".repeat(20)));
  seedConversation(home, cwd, [said("Begin"), ...steps]);
  const times = await timeEach(
    3,
    async () => assert.equal((await runCli(["run", "More", "--continue"], { home, cwd })).stdout, "Done.\n"),
    1,
  );
  return { Messages: messages, "Start to exit, ms": median(times) };
}

report(`Turns of ${STEPS} reads and commands, at once`, [await atOnce(1), await atOnce(8), await atOnce(80)]);
report("`belay run --continue`", [await resumed(100), await resumed(10_000), await resumed(100_000)]);
await model.close();
