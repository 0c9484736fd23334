import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, send, test } from "../support/app.ts";
import { tempFolder } from "../support/folders.ts";

const SOURCE = `import { sleep } from "./time.ts";

const RETRIES = 2;

/** Calls \`work\` until it succeeds. */
export async function retry<T>(work: () => Promise<T>): Promise<T> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await work();
    } catch (error) {
      if (attempt === RETRIES) throw error;
      await sleep(100);
    }
  }
}
`;
const call = (name: string, input) => ({ calls: [{ name, input }] });
const twoHunks = [
  call("read", { path: "retry.ts" }),
  ({ lastResult }) =>
    call("edit", {
      input: `${lastResult.split("\n")[0]}\n3:\n+const RETRIES = 5;\n12:\n+      // Back off.\n+      await sleep(100 * 2 ** attempt);`,
    }),
  "Done.",
];
const settings = { tools: { approvalMode: "prompt" } };

test("a preview marks words, colours code, splits, and writes only the ticked hunks", async ({ launch, model }) => {
  const folder = tempFolder({ "retry.ts": SOURCE });
  model.push(...twoHunks);
  const { page } = await launch({ folder, settings });
  await send(page, "Retry more");
  const card = page.getByRole("dialog", { name: "Approve edit" });
  const [removed, added] = [card.getByRole("deletion").first(), card.getByRole("insertion").first()];
  await expect(removed.locator("mark")).toHaveText("2");
  await expect(added.locator("mark")).toHaveText("5");
  const colours = (line) => new Set([...line.querySelectorAll("*")].map((part) => getComputedStyle(part).color)).size;
  await expect.poll(() => added.evaluate(colours)).toBeGreaterThan(1);

  await card.getByRole("button", { name: "Split view" }).click();
  await expect.poll(async () => (await added.boundingBox()).y - (await removed.boundingBox()).y).toBe(0);
  await card.getByRole("checkbox", { name: "Apply change 1 of retry.ts" }).press("Space");
  await expect(card.getByText("Left out")).toBeVisible();
  await card.getByRole("button", { name: "Allow once" }).click();

  await expect(page.getByText("Done.")).toBeVisible();
  expect(readFileSync(join(folder, "retry.ts"), "utf8")).toBe(
    SOURCE.replace("await sleep(100)", "// Back off.\n      await sleep(100 * 2 ** attempt)"),
  );
  expect(model.requests.at(-1).lastResult).toMatch(/^The user rejected these hunks.*\n- retry\.ts, old line 3: .*= 5/);
  await expect(page.getByRole("insertion")).toHaveCount(2);
});

test("a large new file can be read to its end, and a denial's note reaches the model", async ({ launch, model }) => {
  const folder = tempFolder();
  const content = Array.from({ length: 20_000 }, (_, index) => `value_${index + 1} = "<b>${index}</b>"\n`).join("");
  model.push(call("write", { path: "data.py", content }), "Understood.");
  const { page } = await launch({ folder, settings });
  await send(page, "Generate");
  const card = page.getByRole("dialog", { name: "Approve write" });
  const file = card.getByRole("region", { name: "data.py" });
  await expect(file.getByText("+20,000")).toBeVisible();
  await expect(file.getByRole("insertion").first()).toHaveText('value_1 = "<b>0</b>"');
  expect(await file.getByRole("insertion").count()).toBeLessThan(2000);
  await expect(async () => {
    await file.evaluate((element) => element.scrollIntoView({ block: "end" }));
    await expect(file.getByText("value_20000")).toBeInViewport({ timeout: 500 });
  }).toPass();

  await card.getByRole("textbox").fill("Use a loop");
  await card.getByRole("button", { name: "Deny" }).click();
  await expect(page.getByText("Understood.")).toBeVisible();
  expect(model.requests.at(-1).lastResult).toContain("The user says: Use a loop");
  expect(readdirSync(folder)).toEqual([]);
});

test("a stored diff shows deleted files, and says what it left out", async ({ launch, model }) => {
  const folder = tempFolder();
  model.push(call("write", { path: "a.txt", content: "a\n" }), "Done.");
  const first = await launch({ folder, settings: { tools: { approvalMode: "auto" } } });
  await send(first.page, "Tidy");
  await expect(first.page.getByText("Done.")).toBeVisible();
  await first.app.close();

  // No file tool deletes, so the view is put into the log.
  const hunks = [{ oldStart: 1, newStart: 1, lines: ["-import os", "-print(os.name)"] }];
  const deleted = { path: "old.py", status: "deleted", added: 0, removed: 9, hunks, omittedLines: 7 };
  for (const name of readdirSync(first.home, { recursive: true }).filter((name) => name.endsWith(".jsonl"))) {
    const log = join(first.home, name);
    writeFileSync(log, readFileSync(log, "utf8").replace('"files":[', `"files":[${JSON.stringify(deleted)},`));
  }
  const { page } = await launch({ home: first.home });
  await page.getByRole("navigation").getByRole("button", { name: /^Tidy/ }).click();
  const file = page.getByRole("region", { name: "old.py" });
  await expect(file.getByText("Deleted")).toBeVisible();
  await expect(file.getByRole("deletion")).toHaveText(["import os", "print(os.name)"]);
  await expect(file.getByText("7 more lines")).toBeVisible();
  await expect(page.getByRole("region", { name: "a.txt" }).getByText("New")).toBeVisible();
});
