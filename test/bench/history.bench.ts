import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { monitorEventLoopDelay } from "node:perf_hooks";
import { createHost } from "../../main/host/index.ts";
import { removeFolder, tempFolder } from "../support/folders.ts";
import { ran, replied, said, seedConversation } from "../support/history.ts";
import { testEnvironment } from "../support/home.ts";
import { median, report, timeEach } from "./measure.ts";

const once = async (work: () => unknown) => (await timeEach(1, work, 0))[0];

function turn(n: number) {
  const prose = `The parser reads token #${n}. It hands it to the café's cache. `.repeat(8);
  return [said(`Please fix case ${n}`), ...ran(`npm test -- ${n}`, "ok 1 - passes\n".repeat(250)), replied(prose)];
}

async function measure(size: number) {
  const [home, project] = [tempFolder(), tempFolder()];
  const ids = Array.from({ length: size }, (_, n) =>
    seedConversation(
      home,
      project,
      [0, 1, 2, 3].flatMap((step) => turn(n * 4 + step)),
    ),
  );
  const start = (interactive: boolean) => createHost({ environment: testEnvironment(home), interactive });
  const overview = (host) =>
    host.request("history.overview", { projects: [{ path: project, limit: 8, archivedLimit: 0 }] });

  const headless = start(false);
  await overview(headless);
  const floor = await once(() => ids.map((id) => readFileSync(join(home, "conversations", id, "log.jsonl")).length));
  const latest = await once(async () =>
    assert.equal((await headless.request("history.latest", { project })).id, ids.at(-1)),
  );
  await headless.close();

  const host = start(true);
  const search = async (query: string, total: number) =>
    assert.equal((await host.request("history.search", { query })).total, total);
  const stalls = monitorEventLoopDelay({ resolution: 1 });
  stalls.enable();
  const firstList = await once(async () => assert.equal((await overview(host)).projects[0].older, size - 8));
  await host.request("history.pin", { id: ids[0], pinned: true });
  const row = {
    Conversations: size,
    "Read every log (floor)": floor,
    "First sidebar": firstList,
    "After a change": await once(() => overview(host)),
    "--continue": latest,
    "First search": await once(() => search("#4001.", 1)),
    "Rare words": median(await timeEach(5, () => search("#4001.", 1), 0)),
    "Words in all": median(await timeEach(5, () => search("CAFE parser", size), 0)),
    "Longest stall": stalls.max / 1e6,
  };
  await host.close();
  removeFolder(home);
  return row;
}

for (const size of [2000, 20_000]) report("Listing and searching conversations of 20 kB, in ms", [await measure(size)]);
