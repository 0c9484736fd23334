import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, send, test } from "../support/app.ts";
import { tempFolder } from "../support/folders.ts";

const START = "one\ntwo\nthree\nfour\nfive\n";
const settings = { tools: { approvalMode: "auto" } };
const replace = (path: string) => ({ name: "replace", input: { path, old: "two", new: "agent" } });

test("a turn is previewed, undone with its message, and redone", async ({ launch, model }) => {
  const folder = tempFolder({ "a.txt": START, "b.txt": START, "old.txt": "x", ".gitignore": ".env\n" });
  const read = (path: string) => readFileSync(join(folder, path), "utf8");
  const command = "echo new > made.txt; rm old.txt; echo 1 > .env";
  model.push({ calls: [replace("a.txt"), replace("b.txt"), { name: "bash", input: { command } }] }, "All changed.");
  const { page } = await launch({ folder, settings });
  await send(page, "Change the files");
  await expect(page.getByText("All changed.")).toBeVisible();
  writeFileSync(join(folder, "a.txt"), `${read("a.txt")}mine\n`);
  writeFileSync(join(folder, "b.txt"), read("b.txt").replace("agent", "mine"));

  await page.getByText("Change the files").last().hover();
  await page.getByRole("button", { name: "Undo from here" }).click();
  const dialog = page.getByRole("dialog", { name: "Undo" });
  await expect(dialog).toContainText(".env: ignored");
  await expect(dialog.getByRole("checkbox", { name: "Include b.txt" })).not.toBeChecked();
  await dialog.getByRole("button", { name: /^a\.txt/ }).click();
  await expect(dialog.getByRole("region", { name: "a.txt" })).toContainText("agent");
  await dialog.getByRole("button", { name: "Undo", exact: true }).click();

  const composer = page.getByRole("textbox", { name: "Message" });
  await expect(composer).toHaveValue("Change the files");
  await expect(page.getByText("All changed.")).toBeHidden();
  expect(["a.txt", "b.txt", "old.txt"].map(read)).toEqual([`${START}mine\n`, START.replace("two", "mine"), "x"]);
  expect(existsSync(join(folder, "made.txt"))).toBe(false);

  await page.getByRole("button", { name: "Redo", exact: true }).click();
  await expect(page.getByText("All changed.")).toBeVisible();
  await expect(composer).toHaveValue("");
  expect(["a.txt", "made.txt"].map(read)).toEqual([`${START.replace("two", "agent")}mine\n`, "new\n"]);
});

test("Escape twice opens undo, which can take the files alone by keyboard", async ({ launch, model }) => {
  const folder = tempFolder({ "a.txt": START });
  model.push({ calls: [replace("a.txt")] }, "Changed.");
  const { page } = await launch({ folder, settings });
  await send(page, "Change it");
  await expect(page.getByText("Changed.")).toBeVisible();
  const dialog = page.getByRole("dialog", { name: "Undo" });
  await expect(async () => {
    if (!(await dialog.isVisible())) for (const key of ["Escape", "Escape"]) await page.keyboard.press(key);
    await expect(dialog).toContainText("a.txt", { timeout: 3000 });
  }).toPass({ timeout: 30_000 });
  await dialog.getByRole("radio", { name: "Files and conversation" }).press("ArrowRight");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Changed back: a.txt")).toBeVisible();
  await expect(page.getByText("Changed.", { exact: true })).toBeVisible();
  expect(readFileSync(join(folder, "a.txt"), "utf8")).toBe(START);

  await send(page, "/undo ");
  await expect(dialog).toContainText("No file would change.");
});
