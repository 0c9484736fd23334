import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { startModel } from "../../support/model/index.ts";

/** Every process that has this HOME, so that a daemon counts too. */
function processesAt(home: string) {
  return readdirSync("/proc").flatMap((pid) => {
    try {
      if (!readFileSync(`/proc/${pid}/environ`, "latin1").includes(`HOME=${home}\0`)) return [];
      const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"));
      return peak ? [{ pid: Number(pid), mib: Number(peak[1]) / 1024 }] : [];
    } catch {
      return [];
    }
  });
}

/** The text of the last tool result, cut from the end of the body so that a long history is never parsed. */
function tailOf({ raw }) {
  const start = Math.max(raw.lastIndexOf('"role":"tool"'), raw.lastIndexOf('"type":"custom_tool_call_output"'));
  return start === -1 ? "" : raw.slice(start, start + 100_000);
}

/**
 * Runs an agent once. `steps` are functions from the last result to the next reply. Gives the time to the first
 * request, each step's time from the reply to the next request, its result, and the peak memory at the last request.
 */
export async function runSession(agent, home: string, project: string, steps) {
  const run = { launchMs: 0, stepMs: [], results: [], peakMib: 0 };
  let since = 0;
  let next = 0;
  const model = await startModel(
    (request) => {
      const elapsed = performance.now() - since;
      // A probe of the server, or a request for a title.
      if (!request.raw.includes('"tools":[{') && !request.raw.includes('"additional_tools"')) return "391";
      const result = tailOf(request);
      if (next === 0) run.launchMs = elapsed;
      else {
        run.stepMs.push(elapsed);
        run.results.push(result);
      }
      if (next >= steps.length) run.peakMib ||= processesAt(home).reduce((sum, { mib }) => sum + mib, 0);
      const reply = steps[next++]?.(result) ?? "Done.";
      since = performance.now();
      return reply;
    },
    // The same address each time, so that an agent's settings and caches stay valid between runs.
    { strict: false, record: false, port: 18_431 },
  );
  for (const [path, text] of Object.entries({ ...agent.files(model.url), "tmp/.keep": "" })) {
    if (existsSync(join(home, path))) continue;
    mkdirSync(dirname(join(home, path)), { recursive: true });
    writeFileSync(join(home, path), text);
  }
  const own = { HOME: home, TMPDIR: join(home, "tmp"), PWD: project, PATH: process.env.PATH };
  const fixed = {
    SHELL: "/bin/bash",
    LANG: "C.UTF-8",
    TERM: "dumb",
    DO_NOT_TRACK: "1",
    AWS_EC2_METADATA_DISABLED: "true",
  };
  const [command, ...args] = agent.command;
  since = performance.now();
  const child = spawn(command, [...args, "Do the job."], {
    cwd: project,
    env: { ...own, ...fixed, ...agent.environment },
    stdio: ["ignore", "ignore", "pipe"],
  });
  let errors = "";
  child.stderr.on("data", (chunk) => (errors = (errors + chunk).slice(-2000)));
  const [status] = await once(child, "exit");
  for (const { pid } of processesAt(home)) process.kill(pid, "SIGKILL");
  await model.close();
  assert.ok(status === 0 && next > steps.length, `${args[0]} ended with ${status} after ${next} requests:\n${errors}`);
  return run;
}
