// Belay beside omp, pi and Codex, headless, on one scripted model. Linux only.
// AGENTS, JOBS and ROUNDS narrow a run, as in AGENTS=pi JOBS=shell ROUNDS=1.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { cacheFolder } from "../../scripts/setup/commands.mjs";
import { median, report } from "./measure.ts";
import { AGENTS, installPeers } from "./peers/agents.ts";
import {
  createFlood,
  createProject,
  EDITED,
  editedLine,
  lastLineOf,
  needle,
  STEPS,
  unedited,
} from "./peers/project.ts";
import { runSession } from "./peers/session.ts";

if (!process.env.ISOLATED) {
  await installPeers();
  const inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", process.execPath, process.argv[1]];
  const flags = process.getuid() === 0 ? ["--net"] : ["--net", "--map-root-user"];
  const env = { ...process.env, ISOLATED: "1" };
  process.exit(spawnSync("unshare", [...flags, ...inside], { stdio: "inherit", env }).status ?? 1);
}

const project = createProject();
const flood = createFlood();
const each = (step) => Array.from({ length: STEPS }, (_, index) => (last) => step(index, last));

/** omp sets a long history aside now and then, which costs it a step. */
function assertNearlyAll(results, holds) {
  const missed = results.filter((result, index) => !holds(result, index));
  assert.ok(missed.length <= 3, `${missed.length} steps failed, such as: ${missed[0]?.slice(0, 500)}`);
}

/** Each job runs one session and gives its rows. */
const JOBS = {
  async launch(session) {
    const runs = [await session([]), await session([]), await session([])];
    return {
      "Launch to first request, ms": median(runs.map(({ launchMs }) => launchMs)),
      "Peak memory at first request, MiB": median(runs.map(({ peakMib }) => peakMib)),
    };
  },
  async shell(session, agent) {
    const { stepMs, results } = await session([
      ...each((step) => agent.shell(`true # ${step}`)),
      () => agent.shell("echo $((6*7))ran"),
    ]);
    assert.match(results.at(-1), /42ran/);
    return { "Step: shell `true`, ms": median(stepMs), "First shell call, ms": stepMs[0] };
  },
  async read(session, agent) {
    const { stepMs, results } = await session(each((step) => agent.read(`fixtures/read-${step}.txt`)));
    assertNearlyAll(results, (result, step) => result.includes(lastLineOf(step)));
    return { "Step: read 2,000 lines, ms": median(stepMs) };
  },
  async search(session, agent) {
    const { stepMs, results } = await session(each((step) => agent.search(needle(step))));
    assertNearlyAll(results, (result, step) => result.includes(`${needle(step)}()`));
    return { "Step: search 2,500 files, ms": median(stepMs) };
  },
  async edit(session, agent) {
    writeFileSync(join(project, EDITED), unedited);
    const change = (line) => ({ path: EDITED, line, before: editedLine(line, "old"), after: editedLine(line, "new") });
    const { stepMs, results } = await session([
      () => agent.read(EDITED),
      ...each((step, last) => agent.edit(change(2 * step + 1), last)),
    ]);
    assert.equal(
      readFileSync(join(project, EDITED), "utf8").match(/ new /g)?.length,
      STEPS,
      results.at(-1).slice(0, 900),
    );
    return { "Step: one-line edit, ms": median(stepMs.slice(1)) };
  },
  async flood(session, agent) {
    const { stepMs, results, peakMib } = await session([
      () => agent.shell("true"),
      () => agent.shell(`/bin/cat ${flood}`),
    ]);
    assert.match(results[1], /the very end/);
    return { "200 MB of output, ms": stepMs[1], "200 MB of output, peak memory, MiB": peakMib };
  },
};

const chosen = (variable, all) => process.env[variable]?.split(",") ?? Object.keys(all);
const names = [...new Set(["Belay", ...chosen("AGENTS", AGENTS)])];
const samples = {};
for (let round = 0; round < Number(process.env.ROUNDS ?? 3); round++) {
  // Codex does not set itself up in a home under the temporary folder.
  const homes = mkdtempSync(join(cacheFolder, "homes-"));
  const order = names.map((_, index) => names[(index + round) % names.length]);
  const sessionOf = (name) => (steps) => runSession(AGENTS[name], join(homes, name), project, steps);
  try {
    // A home that has been used, as a user's has.
    for (const name of order) await sessionOf(name)([() => AGENTS[name].shell("true")]);
    for (const job of chosen("JOBS", JOBS)) {
      for (const name of order) {
        for (const [row, value] of Object.entries(await JOBS[job](sessionOf(name), AGENTS[name]))) {
          samples[row] ??= Object.fromEntries(names.map((each) => [each, []]));
          samples[row][name].push(value);
        }
      }
    }
  } finally {
    rmSync(homes, { recursive: true, force: true });
  }
}

const rows = Object.entries(samples).map(([row, byAgent]) => {
  const { Belay, ...peers } = Object.fromEntries(names.map((name) => [name, median(byAgent[name])]));
  return { Headless: row, Belay, ...peers, "Best peer / Belay": Math.min(...Object.values(peers)) / Belay };
});
report("Beside the peers", rows);
