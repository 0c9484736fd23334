import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, send, test } from "../support/app.ts";
import { git, tempFolder } from "../support/folders.ts";
import { signedIn } from "../support/git.ts";
import { tempHome } from "../support/home.ts";
import { FIXED, FIXING_MODEL, failingRepository, PROMPT } from "../support/main-job.ts";
import { messageBox, turnEnds } from "../support/tour/steps.ts";

const MOST_TABS = 30;

async function tabTo(page, target) {
  await expect(target).toBeEnabled();
  for (let step = 0; step < MOST_TABS; step++) {
    if (await target.evaluate((element) => element === document.activeElement)) return;
    await page.keyboard.press("Tab");
  }
  await expect(target).toBeFocused();
}

test("the keyboard alone goes from the first start to a committed fix", async ({ launch, model }) => {
  const project = signedIn(failingRepository());
  model.push(...FIXING_MODEL);
  const { app, page } = await launch({ home: tempHome({}) });
  const { keyboard } = page;
  const button = (name: string) => page.getByRole("button", { name, exact: true });
  async function press(name: string) {
    await tabTo(page, button(name));
    await keyboard.press("Enter");
  }
  // The folder chooser is the system's, not Belay's.
  await app.evaluate(({ dialog }, path) => {
    dialog.showOpenDialog = async () => ({ filePaths: [path] });
  }, project);
  await press("Choose a folder…");

  await tabTo(page, page.getByRole("radio", { name: "Anthropic" }));
  await keyboard.press("ArrowUp");
  await expect(page.getByRole("radio", { name: "Custom server" })).toBeChecked();
  await tabTo(page, page.getByLabel("Base URL"));
  await keyboard.type(`${model.url}\n`);
  await expect(page.getByRole("radio", { name: "scripted" })).toBeChecked();
  await press("Save");

  await expect(page.getByText(/^What shall we do/)).toBeVisible();
  await expect(messageBox(page)).toBeFocused();
  await keyboard.type(`${PROMPT}\n`);
  for (const proposed of ["return a + b;", "node --test"]) {
    await expect(page.getByRole("dialog")).toContainText(proposed);
    await expect(button("Allow once")).toBeEnabled();
    await keyboard.press("ControlOrMeta+Shift+A");
    await keyboard.press("Enter");
  }
  await expect(page.getByText("The test passes now.")).toBeVisible();
  expect(readFileSync(join(project, "sum.mjs"), "utf8")).toBe(FIXED);

  await keyboard.press("ControlOrMeta+Shift+D");
  const changes = page.getByRole("region", { name: "Changes", exact: true });
  await expect(changes.getByRole("insertion")).toContainText("return a + b;");
  await keyboard.press("s");
  await keyboard.press("ControlOrMeta+Shift+K");
  await tabTo(page, changes.getByRole("textbox", { name: "Commit description" }));
  await keyboard.type("Add, not subtract");
  await press("Commit 1 file");
  await expect(changes.getByText(/^Committed/)).toBeVisible();
  expect(git(project, "log", "-1", "--format=%s")).toBe("Add, not subtract\n");
});

test("prompt recall and undo follow their keys when those are rebound", async ({ launch, model }) => {
  model.push("Done.");
  const { page } = await launch({ folder: tempFolder(), settings: { keys: { previousPrompt: "Alt+P", stop: "F8" } } });
  await send(page, "The first");
  await turnEnds(page, "Done.");
  await page.keyboard.press("Alt+P");
  await expect(messageBox(page)).toHaveValue("The first");
  const undo = page.getByRole("dialog", { name: "Undo" });
  await expect(async () => {
    for (const key of ["F8", "F8"]) await page.keyboard.press(key);
    await expect(undo).toBeVisible({ timeout: 3000 });
  }).toPass();
});
