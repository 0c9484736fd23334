// Completing `@file` in large trees, a keystroke at a time, against ripgrep merely listing the same tree.
import assert from "node:assert/strict";
import { linkSync, mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { createHost } from "../../main/host/index.ts";
import { ripgrep } from "../../main/search/ripgrep.ts";
import { removeFolder, tempFolder } from "../support/folders.ts";
import { tempHome, testEnvironment } from "../support/home.ts";
import { median, report, timeEach } from "./measure.ts";

const WORDS = "core util parser render button server client model view index config store hook route".split(" ");
const FILES_A_FOLDER = 100;
const NEEDLE = "packages/billing/Quarterly Invoice.tsx";
const QUERIES = ["qrtinv", "servbut", "parser render", "billing/quar"];

/** Hard links, which are several times quicker to make than files. */
function plant(size: number): string {
  const project = tempFolder({ [NEEDLE]: "" });
  const word = (seed: number) => WORDS[Math.floor(seed) % WORDS.length];
  for (let group = 0; group < size / FILES_A_FOLDER; group++) {
    const folder = join(project, "packages", `${word(group)}-${group % 97}`, "src", `${word(group / 14)}${group}`);
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "index.ts"), "");
    for (let file = 1; file < FILES_A_FOLDER; file++) {
      linkSync(join(folder, "index.ts"), join(folder, `${word(file)}-${word(file / 14 + group)}.ts`));
    }
  }
  return project;
}

const host = createHost({ environment: testEnvironment(tempHome({})), interactive: false });
const keystrokes = QUERIES.flatMap((query) => Array.from(query, (_, index) => query.slice(0, index + 1)));
const rows = [];
for (const files of [50_000, 500_000]) {
  const project = plant(files);
  const search = (query: string) => host.request("files.search", { project, query, folders: true });
  const run = { cwd: project, signal: new AbortController().signal };
  const [floor] = await timeEach(1, () => ripgrep(["--files", "."], run, () => true), 1);
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  const [first] = await timeEach(1, () => search(""), 0);
  const times = await timeEach(keystrokes.length, (index) => search(keystrokes[index]), 0);
  stalls.disable();
  assert.equal((await search("qrtinv")).matches[0].path, NEEDLE);
  rows.push({
    files,
    "first list, ms": first,
    "× ripgrep": first / floor,
    "keystroke, ms": median(times),
    "slowest, ms": Math.max(...times),
    "main's longest pause, ms": stalls.max / 1e6,
    "process, MB": process.memoryUsage().rss / 1e6,
  });
  removeFolder(project);
}
await host.close();
report("Completing @file", rows);
