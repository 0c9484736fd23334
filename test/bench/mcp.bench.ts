// What Belay adds to an MCP call, and what a server costs a run before its first request.
import assert from "node:assert/strict";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createHost } from "../../main/host/index.ts";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome, testEnvironment } from "../support/home.ts";
import { call, configure, EVERYTHING } from "../support/mcp.ts";
import { startModel } from "../support/model/index.ts";
import { median, percentile, report, timeEach } from "./measure.ts";

const CALLS = 300;
const RUNS = 5;

async function connectBare() {
  const client = new Client({ name: "bare", version: "1" });
  await client.connect(new StdioClientTransport({ ...EVERYTHING, stderr: "ignore" }));
  await client.listTools();
  return client;
}

async function bareCalls() {
  const client = await connectBare();
  const times = await timeEach(CALLS, () => client.callTool({ name: "echo", arguments: { message: "hi" } }), 100);
  await client.close();
  return times;
}

/** A reply of many calls, timed from outside: from the request that it answers to the request with its results. */
async function callsInTurns() {
  const PER_REPLY = 20;
  const times: number[] = [];
  let messages: string[] = [];
  let repliedAt = 0;
  const model = await startModel(
    (request) => {
      if (repliedAt) times.push((performance.now() - repliedAt) / PER_REPLY);
      assert.deepEqual(
        request.results,
        messages.map((message) => `Echo: ${message}`),
      );
      messages = Array.from({ length: PER_REPLY }, (_, index) => `${times.length}.${index}`);
      repliedAt = performance.now();
      const calls = messages.flatMap((message) => call("all_echo", { message }).calls);
      return times.length < 5 + CALLS / PER_REPLY ? { calls } : "Done.";
    },
    { strict: false, record: false },
  );
  const home = tempHome(model.config());
  configure(home, { all: EVERYTHING });
  const host = createHost({ environment: testEnvironment(home), interactive: false });
  const { id } = await host.request("conversations.create", { project: tempFolder(), approvalMode: "auto" });
  const outcome = await new Promise((resolve) => {
    const onUpdate = ({ events = [] }) => events.map(({ status }) => status?.outcome && resolve(status.outcome));
    host.subscribe("conversation", id, onUpdate).then(() => host.request("conversations.send", { id, text: "Go" }));
  });
  assert.equal(outcome, "finished");
  await Promise.all([host.close(), model.close()]);
  return times.slice(5);
}

async function runs(servers?: object) {
  const model = await startModel(() => "Done.");
  const options = { home: tempHome(model.config()), cwd: tempFolder() };
  if (servers) configure(options.home, servers);
  const times = await timeEach(RUNS, async () => assert.equal((await runCli(["run", "Go"], options)).status, 0), 1);
  assert.equal(model.requests.at(-1).tools.includes("mcp__all_echo"), Boolean(servers));
  await model.close();
  return times;
}

const row = (what: string, times: number[]) => ({
  what,
  "median ms": median(times),
  "p95 ms": percentile(times, 0.95),
});

report("A warm call to server-everything's echo", [
  row("the SDK alone", await bareCalls()),
  row("in a turn, with the gate, the log and a share of the model request", await callsInTurns()),
]);
report("Starting a server", [
  row("the SDK alone: connect, list, close", await timeEach(RUNS, async () => (await connectBare()).close(), 1)),
  row("belay run without servers", await runs()),
  row("belay run with server-everything", await runs({ all: EVERYTHING })),
]);
