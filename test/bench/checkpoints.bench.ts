import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { runCli } from "../support/cli.ts";
import { git, removeFolder, tempFolder } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { startModel } from "../support/model/index.ts";
import { median, report, timeEach } from "./measure.ts";

const FILES = 50_000;
/** A real model takes at least this long over a reply. */
const THINKING_MS = 1000;

const names = Array.from({ length: FILES }, (_, index) => `p${index % 50}/m${index % 2000}/f${index}.ts`);
const large = tempFolder(Object.fromEntries(names.map((name) => [name, `// ${name}\n`.repeat(40)])));
for (const args of [
  ["init", "-q"],
  ["config", "core.compression", "1"],
  ["-c", "core.bigFileThreshold=1", "add", "."],
  ["-c", "gc.auto=0", "commit", "-qm", "Start"],
])
  git(large, ...args);
const small = tempFolder({ [names[0]]: "a\n" });

/** The time that each step of one `belay run` keeps the model waiting, and that from its last reply to the exit. */
async function run(project: string, home: string, calls, thinkingMs: number) {
  const waits = [];
  let repliedAt = 0;
  const steps = [...calls.map((call) => ({ calls: [call] })), "Done."].map((reply) => async () => {
    if (repliedAt) waits.push(performance.now() - repliedAt);
    await sleep(thinkingMs);
    repliedAt = performance.now();
    return reply;
  });
  model.push(...steps);
  const { status, stderr } = await runCli(["run", "Go", "--cwd", project, "--approval-mode", "auto"], { home });
  assert.equal(status, 0, stderr);
  return [...waits, performance.now() - repliedAt];
}

const model = await startModel();
const command = { name: "bash", input: { command: `echo changed >> ${names[0]}` } };
const read = { name: "read", input: { path: names[0] } };
const rows = [];
for (const [label, project] of [
  ["1 file", small],
  ["50,000 files", large],
]) {
  const home = tempHome(model.config());
  const original = readFileSync(join(project, names[0]), "utf8");
  const [cold] = await run(project, home, [command], THINKING_MS);
  const disk = Number.parseInt(execFileSync("du", ["-sk", join(home, "checkpoints")], { encoding: "utf8" }), 10);
  await runCli(["undo", "--yes", "--cwd", project], { home });
  assert.equal(readFileSync(join(project, names[0]), "utf8"), original);
  const [first, second, end] = await run(project, home, [command, command], THINKING_MS);
  const [reading] = await run(project, home, [read], 0);
  rows.push({
    project: label,
    "cold command, ms": cold,
    "store, MiB": disk / 1024,
    "first command of a later run": first,
    "next command": second,
    "end of turn": end,
    "read step": reading,
  });
  removeFolder(home);
}
report("What the model waits for in `belay run`", rows);
const floor = await timeEach(3, () => names.map((name) => lstatSync(join(large, name))), 1);
report("Floor", [{ "lstat of every file, ms": median(floor) }]);
await model.close();
for (const folder of [large, small]) removeFolder(folder);
