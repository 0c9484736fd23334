import assert from "node:assert/strict";
import { join } from "node:path";
import { lineOf } from "../../main/memory/text.ts";
import { inWorker } from "../../main/memory/worker.ts";
import { removeFolder, tempFolder } from "../support/folders.ts";
import { median, percentile, report, timeEach } from "./measure.ts";

const VOCABULARY = 20_000;
let seed = 1;

/** Words are as unevenly used as in prose: the commonest is in about two memories of three. */
function word() {
  seed = (seed * 48_271) % 2_147_483_647;
  const rank = Math.floor(VOCABULARY ** (seed / 2_147_483_647));
  return (Math.imul(rank, 2_654_435_761) >>> 0).toString(36);
}

const sentence = () => Array.from({ length: 15 }, word).join(" ");
const draft = (text: string) => ({ text, at: Date.now(), origin: "retained" as const });

/** From the query to the lines for the model, through the worker. The floor scans every text for each word, unranked. */
async function recall(size: number) {
  const home = tempFolder();
  const folder = join(home, "project");
  const texts = Array.from({ length: size }, sentence);
  await inWorker("add", folder, texts.map(draft));
  const target = (run: number) => texts[(run * 7919) % size];
  const query = (run: number) => target(run).split(" ").slice(0, 8);
  async function search(run: number) {
    const { items } = await inWorker("search", folder, query(run).join(" "), 10);
    assert(items.map(lineOf).some((line) => line.endsWith(target(run))));
  }
  const [cold] = await timeEach(1, search, 0);
  const times = await timeEach(size > 10_000 ? 40 : 200, search);
  const floor = await timeEach(20, (run) => query(run).map((each) => texts.filter((text) => text.includes(each))));
  const retains = await timeEach(3, () => inWorker("add", folder, [draft(sentence())]), 0);
  removeFolder(home);
  return {
    memories: size,
    "median ms": median(times),
    "p95 ms": percentile(times, 0.95),
    "floor ms": median(floor),
    "first recall ms": cold,
    "retain ms": median(retains),
  };
}

report("Local recall of eight words", [await recall(10_000), await recall(100_000)]);
