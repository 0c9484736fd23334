import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { spawn } from "node-pty";
import { createHost } from "../../main/host/index.ts";
import { textOf } from "../../main/protocol/text.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome, testEnvironment } from "../support/home.ts";
import { startModel } from "../support/model/index.ts";
import { startSshd } from "../support/sshd.ts";
import { median, report, timeEach } from "./measure.ts";

const LINE = "0123456789".repeat(8).slice(1);
const FLOOD_BYTES = 200_000_000;
const FLOOD = `yes ${LINE} | head -c ${FLOOD_BYTES}`;
const ROUNDS = 3;

const lab = await startSshd();
const model = await startModel([], { strict: false, record: false });
const home = tempHome({ ...model.config(), tools: { approvalMode: "auto" } });
// As in the window, where each command also feeds a card.
const host = createHost({ environment: testEnvironment(home, { HOME: lab.home }), interactive: true });

/** Has the model make `count` such calls in one reply. A viewer watches each terminal, as a card would. */
async function begin(name: string, input: object, count = 1, after = ["Done."]) {
  const { id } = await host.request("conversations.create", { project: tempFolder() });
  const results = [];
  let finish;
  const ended = new Promise((resolve) => (finish = resolve));
  await host.subscribe("conversation", id, ({ events = [] }) => {
    for (const { entry, status, view } of events) {
      if (entry?.type === "result") results.push(entry);
      if (view?.terminalId && count === 1) void watch(view.terminalId);
      if (status?.outcome) finish(results);
    }
  });
  model.push({ calls: Array.from({ length: count }, () => ({ name, input })) }, ...after);
  await host.request("conversations.send", { id, text: "Go" });
  return { id, ended };
}

function watch(id: string) {
  let viewer = 0;
  return host.subscribe("terminal", id, ({ snapshot, events = [] }) => {
    viewer ||= snapshot.viewer;
    const characters = events.reduce((sum, event) => sum + (event.data ?? event.screen ?? "").length, 0);
    void host.request("terminals.acknowledge", { id, viewer, characters });
  });
}

/** From one result to the next in the log, so with approval and recording, and without the model. */
async function stepMs(name: string, input: object, count: number) {
  const results = await (await begin(name, input, count)).ended;
  assert.deepEqual(new Set(results.map(({ view }) => view.exitCode)), new Set([0]));
  const batch = count / 10;
  const ends = results.filter((_, index) => index % batch === 0).map(({ at }) => at);
  return median(ends.slice(1).map((end, index) => (end - ends[index]) / batch));
}

async function bareMs(command: string) {
  const started = performance.now();
  const child = spawn("bash", ["-c", command], {});
  child.onData(() => {});
  await new Promise((resolve) => child.onExit(resolve));
  return performance.now() - started;
}

async function flood() {
  globalThis.gc();
  const before = process.memoryUsage.rss();
  let peak = before;
  const sampler = setInterval(() => (peak = Math.max(peak, process.memoryUsage.rss())), 20);
  const [{ durationMs, view, content }] = await (await begin("bash", { command: FLOOD })).ended;
  clearInterval(sampler);
  assert.equal(view.elided.bytes + textOf(content).replace(/\[….*\n/, "").length, FLOOD_BYTES);
  return { ms: durationMs, growth: (peak - before) / 2 ** 20 };
}

async function stopMs() {
  const { id, ended } = await begin("bash", { command: `yes ${LINE}` }, 1, []);
  await sleep(500);
  const started = performance.now();
  await host.request("conversations.stop", { id });
  const [result] = await ended;
  assert.ok(result.status === "interrupted" && result.view.elided.bytes > 0);
  return performance.now() - started;
}

async function sharedSshMs() {
  const file = (name: string) => join(lab.home, ".ssh", name);
  const options = ["-F", "none", "-p", String(lab.port), "-i", file("lab key"), "-S", file("socket")];
  const ssh = (...args: string[]) =>
    promisify(execFile)("ssh", [...options, "-o", `UserKnownHostsFile=${file("known_hosts")}`, ...args]);
  await ssh("-o", "ControlMaster=yes", "-o", "ControlPersist=10", "127.0.0.1", "true");
  const times = await timeEach(20, () => ssh("127.0.0.1", "true"));
  await ssh("-O", "exit", "127.0.0.1");
  return median(times);
}

const row = (what: string, belay: number, floor: string, floorMs: number) => ({
  what,
  "Belay, ms": belay,
  floor,
  "floor, ms": floorMs,
  ratio: belay / floorMs,
});

const bashStep = await stepMs("bash", { command: "true" }, 400);
const bashFloor = median(await timeEach(50, () => bareMs("true")));
const rounds = [];
for (let round = 0; round < ROUNDS; round++) {
  const own = await flood();
  rounds.push({ ...own, bare: await bareMs(FLOOD), raw: await bareMs(`stty -opost; ${FLOOD}`) });
}
const middle = (key: string) => median(rounds.map((round) => round[key]));
const sshStep = await stepMs("ssh", { host: "labbox", command: "true" }, 40);
report("Commands through the host (medians)", [
  row("bash step: true", bashStep, "bash -c true in a new PTY", bashFloor),
  row("ssh step: true", sshStep, "ssh true on a shared connection", await sharedSshMs()),
  row("200 MB of output", middle("ms"), "bare PTY read", middle("bare")),
  row("200 MB of output", middle("ms"), "the same with stty -opost", middle("raw")),
]);

const stops = [];
for (let round = 0; round < ROUNDS; round++) stops.push(await stopMs());
report(`During a flood (worst of ${ROUNDS})`, [
  { "memory growth, MiB": Math.max(...rounds.map(({ growth }) => growth)), "Stop, ms": Math.max(...stops) },
]);

await host.close();
await model.close();
lab.close();
