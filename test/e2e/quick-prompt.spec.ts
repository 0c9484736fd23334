import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import { composeWith, drop, expect, send } from "../support/app.ts";
import { runCli } from "../support/cli.ts";
import {
  held,
  onWindow,
  pageOf,
  QUICK_TITLE,
  recordDesktop,
  shortcutIsBound,
  shownWindows,
  test,
} from "../support/desktop.ts";
import { tempFolder } from "../support/folders.ts";

test.skip(process.platform !== "linux", "Needs an X server");

const boxOf = (page) => page.getByRole("textbox", { name: "Message" });
const SHORTCUT = "ctrl+shift+space";

test("with the window closed, the shortcut leads through an approval and back to the window", async ({
  launch,
  model,
  display,
}) => {
  model.push({ calls: [{ name: "bash", input: { command: "touch made" } }] }, "It is made.");
  const folder = tempFolder();
  const { app, page } = await launch({ folder });
  await expect(boxOf(page)).toBeVisible();
  await shortcutIsBound(app);
  expect(app.windows()).toHaveLength(1);
  await recordDesktop(app);
  await onWindow(app, page, "close");
  await expect.poll(() => app.evaluate(() => desktop.notifications[0]?.body)).toContain("No tray was found");

  await display.xdotool("key", SHORTCUT);
  const quick = await pageOf(app, "quick");
  await expect.poll(display.activeTitle).toBe(QUICK_TITLE);
  await expect(quick.getByRole("button", { name: `Project: ${basename(folder)}` })).toBeVisible();
  await expect(quick.getByRole("combobox", { name: "Model: test/scripted" })).toBeVisible();
  await expect(boxOf(quick)).toBeFocused();
  await display.xdotool("type", "Make it\r");
  await expect(quick.getByRole("dialog", { name: "Approve bash" })).toContainText("touch made");

  await display.xdotool("key", SHORTCUT);
  await expect.poll(() => shownWindows(app)).toEqual([]);
  await display.xdotool("key", SHORTCUT);
  await expect.poll(display.activeTitle).toBe(QUICK_TITLE);
  expect(existsSync(join(folder, "made"))).toBe(false);
  await quick.getByRole("button", { name: "Allow once" }).click();
  await expect(quick.getByText("It is made.")).toBeVisible();
  expect(existsSync(join(folder, "made"))).toBe(true);
  expect(await shownWindows(app)).toEqual([QUICK_TITLE]);

  await boxOf(quick).fill("And then");
  await display.xdotool("key", "ctrl+shift+o");
  const main = await pageOf(app, "main");
  await expect(main.getByText("It is made.")).toBeVisible();
  await expect(boxOf(main)).toHaveValue("And then");
  expect(await shownWindows(app)).toEqual([`${basename(folder)} – Belay`]);
  await expect(quick.getByText(/^What shall we do/)).toBeAttached();
});

test("started by itself, it takes a dropped folder, changes project and leaves Enter to an input method", async ({
  launch,
  model,
}) => {
  model.push("Hello.");
  const parent = tempFolder({ "alpha/a.txt": "", "beta/b.txt": "" });
  const { app, page: quick } = await launch({ flags: ["--quick"] });
  await expect(quick.getByRole("heading", { name: "Open a project" })).toBeVisible();
  await drop(quick, [join(parent, "alpha"), join(parent, "beta")], { x: 300, y: 120 });
  await expect(quick.getByRole("button", { name: "Project: beta" })).toBeVisible();

  await composeWith(quick, "Enter");
  await composeWith(quick, "Escape");
  await quick.keyboard.press("Control+K");
  await quick.getByRole("combobox", { name: "Project" }).fill("alpha");
  await quick.keyboard.press("Enter");
  await expect(quick.getByRole("button", { name: "Project: alpha" })).toBeVisible();
  await expect(boxOf(quick)).toHaveValue("山山");
  expect(model.requests).toEqual([]);
  expect(await shownWindows(app)).toEqual([QUICK_TITLE]);

  await quick.keyboard.press("Enter");
  await expect(quick.getByText("Hello.")).toBeVisible();
  expect(JSON.stringify(model.requests[0].body)).toContain(join(parent, "alpha"));
  await expect(quick.getByRole("button", { name: "Stop", exact: true })).toBeHidden();
  await quick.keyboard.press("Escape");
  await expect.poll(() => shownWindows(app)).toEqual([]);
});

test("the running app answers belay --quick, leaves the window's draft alone, and ends on belay --quit", async ({
  launch,
  model,
  display,
}) => {
  model.push("Hello.");
  const folder = tempFolder();
  const { app, page, home } = await launch({ folder });
  await boxOf(page).fill("Half a thought");
  expect((await runCli(["--quick"], { home, environment: display.environment })).status).toBe(0);
  const quick = await pageOf(app, "quick");
  await expect(quick.getByRole("button", { name: `Project: ${basename(folder)}` })).toBeVisible();
  await expect(boxOf(quick)).toHaveValue("");
  await send(quick, "Greet me");
  await expect(page.getByRole("navigation").getByText("Greet me")).toBeVisible();
  await page.reload();
  await expect(boxOf(page)).toHaveValue("Half a thought");

  const closed = app.waitForEvent("close");
  await runCli(["--quit"], { home, environment: display.environment });
  await closed;
});

test("a question is announced as one, leads back to the prompt, and is answered there", async ({ launch, model }) => {
  const asking = held({ calls: [{ name: "ask", input: { question: "Which colour?", choices: ["Red", "Green"] } }] });
  model.push(asking.step, "Green it is.");
  const { app, page: quick } = await launch({ flags: ["--quick"], folder: tempFolder() });
  await shortcutIsBound(app);
  await recordDesktop(app);
  await send(quick, "Paint it");
  await expect(quick.getByRole("button", { name: "Stop", exact: true })).toBeVisible();
  await onWindow(app, quick, "close");
  await expect.poll(() => shownWindows(app)).toEqual([]);
  asking.release();
  await expect.poll(() => app.evaluate(() => desktop.notifications[0]?.title)).toBe("Belay has a question");
  await expect
    .poll(() => app.evaluate(() => desktop.menu?.items.map(({ label }) => label)))
    .toContain("Answer a question: Paint it");

  await app.evaluate(() => desktop.notifications[0].emit("click"));
  await expect.poll(() => shownWindows(app)).toEqual([QUICK_TITLE]);
  await quick.getByRole("button", { name: "Green" }).click();
  await expect(quick.getByText("Green it is.")).toBeVisible();
  expect(model.requests[1].results[0]).toContain("Green");
});

test("a turn that ends while the prompt is hidden is unread until it is shown again", async ({ launch, model }) => {
  const answer = held("Here it is.");
  model.push(answer.step);
  const { app, page } = await launch({ folder: tempFolder() });
  await shortcutIsBound(app);
  await boxOf(page).press("Control+Shift+Space");
  const quick = await pageOf(app, "quick");
  await send(quick, "Look it up");
  await expect(quick.getByRole("button", { name: "Stop", exact: true })).toBeVisible();
  await quick.getByRole("button", { name: "Hide" }).click();
  await expect.poll(() => shownWindows(app)).not.toContain(QUICK_TITLE);
  await expect(page.getByRole("img", { name: "Running" })).toBeVisible();
  answer.release();
  await expect(page.getByRole("img", { name: "Unread" })).toBeVisible();

  await boxOf(page).press("Control+Shift+Space");
  await expect(quick.getByText("Here it is.")).toBeVisible();
  await expect(page.getByRole("img", { name: "Unread" })).toBeHidden();
});

test("where the app is not to stay, dismissing its only window quits", async ({ launch }) => {
  const { app, page } = await launch({ flags: ["--quick"], settings: { desktop: { keepRunning: false } } });
  const closed = app.waitForEvent("close");
  await page.getByRole("button", { name: "Hide" }).click({ noWaitAfter: true });
  await closed;
});

test("a shortcut that is taken is reported and can be rebound; with no way back, closing quits", async ({
  launch,
  display,
}) => {
  const holder = await launch();
  await shortcutIsBound(holder.app);
  const { app, page } = await launch({ folder: tempFolder() });
  await expect(page.getByRole("status").filter({ hasText: "Ctrl+Shift+Space is taken" })).toBeVisible();
  await page.getByRole("button", { name: "Change it" }).click();
  const binding = page.getByRole("button", { name: /^Quick prompt, from any app/ });
  await binding.click();
  await page.keyboard.press("Control+Alt+Y");
  await shortcutIsBound(app, "Ctrl+Alt+Y");
  await expect(page.getByText("is taken")).toHaveCount(0);
  await display.xdotool("key", "ctrl+alt+y");
  await expect.poll(() => shownWindows(app)).toContain(QUICK_TITLE);

  await binding.click();
  await page.keyboard.press("Backspace");
  await page.getByRole("tab", { name: "Appearance" }).click();
  await expect(page.getByText(/No tray was found.*closing the window quits Belay/)).toBeVisible();
  const closed = app.waitForEvent("close");
  await onWindow(app, page, "close");
  await closed;
});
