import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "../support/app.ts";
import { git } from "../support/folders.ts";
import { signedIn } from "../support/git.ts";
import { tempHome } from "../support/home.ts";
import { FIXED, FIXING_MODEL, failingRepository, PROMPT } from "../support/main-job.ts";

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
  await expect(page.getByRole("textbox", { name: "Message" })).toBeFocused();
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
