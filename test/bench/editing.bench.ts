import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { closeSync, fdatasyncSync, openSync, readFileSync, writeSync } from "node:fs";
import { promisify } from "node:util";
import { rgPath } from "@vscode/ripgrep";
import { fileTools, headerOf } from "../support/file-tools.ts";
import { median, percentile, report, timeEach } from "./measure.ts";

const source = (lines: number) =>
  Array.from({ length: lines }, (_, index) => `export const value${index} = compute(${index});\n`).join("");

function row(job: string, times: number[], floor: number[]) {
  return { job, "median ms": median(times), "p95 ms": percentile(times, 0.95), "floor ms": median(floor) };
}

/** From the call to the result, with the file safely on disk. The floor reads, writes and flushes the same file. */
async function edit(name: string, lines: number, runs: number) {
  const tools = fileTools({ [name]: source(lines) });
  const line = lines / 2;
  let header = await tools.open(`${name}:${line}+1`);
  const text = (run: number) => `let edited = ${"1".repeat(run + 1)};`;
  const times = await timeEach(runs, async (run) => {
    header = headerOf(await tools.edit(header, `${line}:`, `+${text(run)}`));
  });
  assert.equal(tools.onDisk(name).split("\n")[line - 1], text(runs + 2));
  const floor = await timeEach(runs, () => {
    const fd = openSync(tools.path(name), "r+");
    writeSync(fd, readFileSync(tools.path(name)));
    fdatasyncSync(fd);
    closeSync(fd);
  });
  return row(`Edit one line of ${lines.toLocaleString("en")} (${name})`, times, floor);
}

/** The floor is bare ripgrep. */
async function lookups() {
  const file = (index: number) => [`${index % 50}/${index}.ts`, source(100) + (index % 250 === 0 ? "needle\n" : "")];
  const tools = fileTools(Object.fromEntries(Array.from({ length: 2500 }, (_, index) => file(index))));
  async function compare(name: string, pattern: string, args: string[], check: (text: string) => boolean) {
    const [times, floor] = [[], []];
    for (let round = 0; round < 6; round++) {
      times.push(...(await timeEach(5, async () => assert(check(await tools.call(name, { pattern }))), 1)));
      floor.push(...(await timeEach(5, () => promisify(execFile)(rgPath, args, { cwd: tools.project }), 1)));
    }
    return row(`${name} in 2,500 files`, times, floor);
  }
  return [
    await compare("search", "needle", ["-n", "needle", "."], (text) => text.match(/^\*101:needle/gm).length === 10),
    await compare("find", "*99.ts", ["--files", "--glob=*99.ts"], (text) => text.split("\n").length === 25),
  ];
}

report("File tools", [
  await edit("plain.txt", 2000, 200),
  await edit("parsed.ts", 2000, 200),
  await edit("plain.txt", 100_000, 30),
  ...(await lookups()),
]);
