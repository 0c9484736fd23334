import assert from "node:assert/strict";
import { launchApp } from "../support/app.ts";
import { startDisplay } from "../support/desktop.ts";
import { git, removeFolder, tempRepository, writeIn } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { median, percentile, report, timeEach } from "./measure.ts";

const FILES = 5000;
const RUNS = 5;

const code = (count: number, isNew: (line: number) => boolean, tag = "") =>
  Array.from(
    { length: count },
    (_, line) => `export const value${line} = ${isNew(line) ? `renew${tag}` : "make"}(${line});\n`,
  ).join("");
const SHAPES = {
  "one hunk": { lines: 5000, isNew: () => true },
  "1,250 hunks": { lines: 12_500, isNew: (line: number) => line % 10 === 5 },
};
const large = Object.entries(SHAPES).flatMap(([shape, { lines, isNew }], kind) =>
  Array.from({ length: RUNS }, (_, run) => ({ shape, path: `a${kind}${run}.ts`, lines, isNew })),
);
const small = (text: string) =>
  Array.from({ length: FILES }, (_, file) => [`src/${file % 50}/${file}.ts`, `${text}(${file});\n`]);

const folder = tempRepository(
  Object.fromEntries([
    ["a.ts", "old\n"],
    ...small("old"),
    ...large.map(({ path, lines }) => [path, code(lines, () => false)]),
  ]),
);
const changed = large.map(({ path, lines, isNew }) => [path, code(lines, isNew)]);
writeIn(folder, Object.fromEntries([["a.ts", "new\n"], ...small("fresh"), ...changed]));
const home = tempHome({
  providers: { unused: { api: "openai-chat", baseUrl: "http://127.0.0.1:9/v1" } },
  modelRoles: { default: "unused/model" },
});
const display = await startDisplay();
const { app, page } = await launchApp({ home, folder, environment: display.environment });

/** From a key to the frame after that file's first changed line is on the page. */
function timeKey(init: KeyboardEventInit, path: string) {
  return page.evaluate(
    async ([init, path]) => {
      const started = performance.now();
      document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { ...init, bubbles: true }));
      const frame = () => new Promise(requestAnimationFrame);
      while (!document.querySelector(`section[aria-label="${path}"] [data-change=removed]`)) {
        if (performance.now() - started > 10_000) throw new Error(`${path} did not open.`);
        await frame();
      }
      await frame();
      return performance.now() - started;
    },
    [init, path],
  );
}

function framesWhileScrolling(pixels: number) {
  return page.evaluate(async (step) => {
    const list = document.querySelector('nav[aria-label="Changed files"]').lastElementChild;
    const times = [];
    for (let frame = 0; frame < 120; frame++) {
      list.scrollTop += step;
      times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, index) => time - times[index]);
  }, pixels);
}

try {
  await page.getByRole("button", { name: `Changes: ${FILES + large.length + 1} uncommitted files` }).waitFor();
  const opening = await timeKey({ key: "D", code: "KeyD", ctrlKey: true, shiftKey: true }, "a.ts");
  const times = Object.fromEntries(Object.keys(SHAPES).map((shape) => [shape, []]));
  for (const { shape, path } of large) times[shape].push(await timeKey({ key: "n", code: "KeyN" }, path));
  const [still, scrolling] = [await framesWhileScrolling(0), await framesWhileScrolling(120)];
  assert.ok((await page.getByRole("navigation", { name: "Changed files" }).getByRole("button").count()) < 100);
  const listing = await timeEach(
    3,
    () => page.evaluate((project) => window.belay.request("git.changes", { project }), folder),
    1,
  );
  const floor = await timeEach(3, () => git(folder, "diff", "--numstat", "HEAD"), 1);

  const row = (what: string, values: number[]) => ({
    what,
    "median ms": median(values),
    "p95 ms": percentile(values, 0.95),
  });
  report(`The changes pane, with ${FILES} changed files`, [
    row("open the pane for the first time", [opening]),
    ...Object.entries(times).map(([shape, values]) => row(`open a 10,000-line diff, ${shape}`, values)),
    row("a frame while the list scrolls", scrolling),
    row("floor: a frame at rest", still),
    row("list the changes", listing),
    row("floor: git diff --numstat", floor),
  ]);
} finally {
  await app.close();
  await display.close();
  for (const path of [folder, home]) removeFolder(path);
}
