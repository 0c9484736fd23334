// A warm eval step against a bare round trip to a child process, and a flood of output against a bare pipe.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { openKernels } from "../support/eval.ts";
import { median, percentile, report, timeEach } from "./measure.ts";

const STEPS = 500;
const FLOOD = "yes 0123456789012345678901234567890123456789 | head -c 200000000";

const echo = spawn("cat");
const floor = median(await timeEach(STEPS, () => echo.stdin.write("1\n") && once(echo.stdout, "data")));
echo.kill();

const kernels = openKernels();
const [tool] = await kernels.tools();
const rows = [];
for (const language of tool.input.shape.language.options) {
  const [cold] = await timeEach(1, () => kernels.run(language, "n = 0"), 0);
  const step = async (run: number) => assert.equal((await kernels.run(language, "n += 1; n")).text, String(run + 1));
  const times = await timeEach(STEPS, step, 20);
  const warm = median(times);
  rows.push({
    language,
    "first, ms": cold,
    "warm, ms": warm,
    "p95, ms": percentile(times, 0.95),
    "× round trip": warm / floor,
  });
}
report("An eval step, from plan to result", rows);

const [bare] = await timeEach(1, () => once(spawn("sh", ["-c", FLOOD]).stdout.resume(), "end"), 0);
const before = process.memoryUsage.rss();
let peak = before;
const sampler = setInterval(() => {
  peak = Math.max(peak, process.memoryUsage.rss());
}, 10);
const flood = async () => assert.match((await kernels.run("py", `import os; os.system("${FLOOD}")`)).text, /elided/);
const [flooded] = await timeEach(1, flood, 0);
clearInterval(sampler);
report("200 MB from a cell", [
  { ms: flooded, "× bare pipe": flooded / bare, "growth, MiB": (peak - before) / 2 ** 20 },
]);
await kernels.close();
