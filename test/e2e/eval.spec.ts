import { expect, send, test } from "../support/app.ts";
import { tempFolder } from "../support/folders.ts";
import { PIXEL } from "../support/pixel.ts";
import { isAlive } from "../support/processes.ts";

const AUTO = { tools: { approvalMode: "auto" } };
const cell = (language: string, code: string) => ({ calls: [{ name: "eval", input: { language, code } }] });
const told = (model) => model.requests.at(-1).messages.at(-1).text;
const cards = (page) => page.getByRole("region", { name: "Cell", exact: true });

test("cards highlight each language and show what the cell displayed", async ({ launch, model }) => {
  const displays = `display([{ name: "<b>x</b>" }], "table"); display("# Title", "markdown"); display("pixel.png", "image")`;
  model.push(
    cell("js", `if (true) { ${displays} }`),
    cell("py", "if True: 1 / 0"),
    cell("rb", "if true then 6 * 7 end"),
    cell("jl", "if true 1 end"),
    "Done.",
  );
  const folder = tempFolder({ "pixel.png": Buffer.from(PIXEL, "base64") });
  const { page } = await launch({ folder, settings: { ...AUTO, julia: { interpreter: "false" } } });
  await page.setViewportSize({ width: 1200, height: 1100 });
  await send(page, "Go");
  await expect(page.getByText("Done.", { exact: true })).toBeVisible();

  await expect(cards(page).locator("[class*=keyword]", { hasText: /^if\s*$/ })).toHaveCount(4);
  await expect(page.getByRole("cell", { name: "<b>x</b>" })).toBeVisible();
  await expect(page.getByRole("heading", { name: "Title" })).toBeVisible();
  await expect(cards(page).getByRole("img")).toHaveJSProperty("naturalWidth", 1);
  await expect(cards(page).nth(1)).toContainText("ZeroDivisionError");
  await expect(cards(page).nth(2)).toContainText("42");
  await expect(cards(page).nth(3)).toContainText("did not start");
});

test("the app's own JavaScript kernel can be interrupted and restarted, and ends with the app", async ({
  launch,
  model,
}) => {
  const children = `const { execSync, execFileSync } = require("child_process");
    console.log(execSync("echo [$ELECTRON_RUN_AS_NODE]; for fd in 3 4 5; do test -e /dev/fd/$fd && echo leaked; done; true") + execFileSync(process.execPath, ["-p", "6 * 7"]))`;
  model.push(
    cell("js", `import os from "node:os"; const kept = 1; ${children}; for (;;);`),
    cell("js", "kept"),
    "First.",
  );
  const { app, page } = await launch({ folder: tempFolder(), settings: AUTO });
  await send(page, "Go");
  await expect(page.getByRole("region", { name: "Cell output" })).toHaveText(/^\[\]\s+42$/);
  await page.getByRole("button", { name: "Kernels: JavaScript" }).click();
  const kernels = page.getByRole("dialog", { name: "Kernels" });
  await expect(kernels).toContainText("Busy");
  await page.keyboard.press("Escape");
  await cards(page).getByRole("button", { name: "Interrupt" }).click();
  await expect(page.getByText("First.")).toBeVisible();
  expect(told(model)).toBe("1");

  await page.getByRole("button", { name: "Kernels: JavaScript" }).click();
  await kernels.getByRole("button", { name: "Restart JavaScript" }).click();
  await expect(kernels).toContainText("Starts with the next cell");
  await page.keyboard.press("Escape");
  model.push(cell("js", "console.log(process.pid, typeof kept)"), "Second.");
  await send(page, "Again");
  await expect(page.getByText("Second.")).toBeVisible();
  expect(told(model)).toMatch(/^\d+ undefined\n.*restarted by the user/);

  const pid = Number.parseInt(told(model), 10);
  expect(isAlive(pid)).toBe(true);
  await app.close();
  await expect.poll(() => isAlive(pid)).toBe(false);
});
