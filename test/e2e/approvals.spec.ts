import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { parse } from "yaml";
import { expect, send, test } from "../support/app.ts";
import { tempFolder } from "../support/folders.ts";

const call = (name: string, input: object) => ({ calls: [{ name, input }] });
const bash = (command: string) => call("bash", { command });
const cardOf = (page) => page.getByRole("dialog", { name: /^Approve/ });
const button = (page, name: string) => cardOf(page).getByRole("button", { name });
const composerOf = (page) => page.getByRole("textbox", { name: "Message" });
const sent = (model) => model.requests.at(-1).messages.map(({ text }) => text);

test("typing and a reload leave an approval pending, and the keyboard alone can answer it", async ({
  launch,
  model,
}) => {
  let raise;
  const raised = new Promise((resolve) => {
    raise = resolve;
  });
  model.push(() => raised.then(() => bash("touch made")), "Done.");
  const folder = tempFolder();
  const { page } = await launch({ folder });
  await send(page, "Go");
  await expect(page.getByRole("button", { name: "Stop", exact: true })).toBeVisible();

  await page.keyboard.type("yes", { delay: 30 });
  raise();
  await expect(button(page, "Allow once")).toBeEnabled();
  await page.keyboard.type(" 1 more thing\n", { delay: 30 });
  await expect(page.getByRole("list", { name: "Queued" })).toContainText("yes 1 more thing");
  await expect(composerOf(page)).toBeFocused();

  await page.reload();
  await expect(button(page, "Allow once")).toBeEnabled();
  expect(existsSync(join(folder, "made"))).toBe(false);
  await page.keyboard.press("ControlOrMeta+Shift+A");
  await page.keyboard.press("Escape");
  await expect(composerOf(page)).toBeFocused();
  await page.keyboard.press("ControlOrMeta+Shift+A");
  await page.keyboard.press("Enter");
  await expect(page.getByText("Done.")).toBeVisible();
  await expect(composerOf(page)).toBeFocused();
  expect(existsSync(join(folder, "made"))).toBe(true);
  expect(sent(model)).toContain("yes 1 more thing");
});

test("a long command keeps its critical part and its ending in view, and is denied with a note", async ({
  launch,
  model,
}) => {
  const steps = (from: number) => Array.from({ length: 60 }, (_, index) => `echo step-${from + index}`);
  // Harmless even if it ran: the folder is no repository.
  const command = [...steps(100), "git -C . reset --hard", ...steps(200), "touch 'a\u202Eb' the-end"].join("\n");
  model.push(bash(command), "Understood.");
  const folder = tempFolder();
  const { page } = await launch({ folder });
  await send(page, "Go");

  const card = cardOf(page);
  const text = card.locator("pre");
  await expect(card).toContainText("This machine");
  await expect(card).toContainText(folder);
  await expect(text.locator("mark[data-tone=critical]")).toHaveText("git -C . reset --hard");
  await expect(text.locator("mark[data-tone=critical]")).toBeInViewport();
  await expect(text.getByText("touch 'aU+202Eb' the-end")).toBeInViewport();
  await expect(text).not.toContainText("step-130");
  await expect(card.getByRole("listitem").filter({ hasText: "reset" })).toContainText("uncommitted changes");
  await expect(button(page, "Always")).toHaveCount(0);
  await button(page, "Show all").click();
  expect(await text.textContent()).toBe(command.replace("\u202E", "U+202E"));
  await expect(button(page, "Deny")).toBeInViewport();

  const note = card.getByRole("textbox", { name: "Note for the agent" });
  await expect(button(page, "Deny")).toBeEnabled();
  await note.fill("使わ");
  await note.dispatchEvent("keydown", { key: "Enter", isComposing: true, bubbles: true });
  await note.fill("使わないで");
  await note.press("Enter");
  await expect(page.getByText("Understood.")).toBeVisible();
  expect(sent(model).at(-1)).toContain("The user says: 使わないで");
  expect(existsSync(join(folder, "the-end"))).toBe(false);
});

test("a click cannot run on into the next question, and an edited rule is saved", async ({ launch, model }) => {
  model.push(bash("touch one"), bash("touch two-a"), bash("touch two-b"), bash("touch three"), "Done.");
  const folder = tempFolder();
  const { page, home } = await launch({ folder });
  await page.evaluate(() => {
    window.enabledAtFirst = new Map();
    new MutationObserver(() => {
      const card = document.querySelector("[role=dialog]");
      if (card && !enabledAtFirst.has(card)) enabledAtFirst.set(card, card.querySelectorAll("button:enabled").length);
    }).observe(document.body, { childList: true, subtree: true });
  });
  await send(page, "Go");
  await button(page, "Allow once").click();
  await expect(cardOf(page)).toContainText("touch two-a");
  await expect(button(page, "Allow once")).toBeEnabled();
  await button(page, "Allow once").hover();
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });

  await cardOf(page).getByRole("textbox", { name: "Rule" }).fill("touch two-*");
  await button(page, "Always").click();
  await expect(cardOf(page)).toContainText("touch three");
  await button(page, "Deny").click();
  await expect(page.getByText("Done.")).toBeVisible();
  expect(await page.evaluate(() => [...enabledAtFirst.values()])).toEqual([0, 0, 0]);
  expect(["two-a", "two-b", "three"].map((name) => existsSync(join(folder, name)))).toEqual([true, true, false]);
  const { projects } = parse(readFileSync(join(home, "config.yml"), "utf8"));
  expect(projects[folder].tools.commands).toEqual([{ match: "touch two-*", policy: "allow" }]);
});

test("an unticked hunk is left out, and a secret is read only when allowed", async ({ launch, model }) => {
  const middle = "same\n".repeat(20);
  const folder = tempFolder({ "a.txt": `old\n${middle}old\n`, ".env": "KEY=hunter2\n" });
  model.push(call("replace", { path: "a.txt", old: "old", new: "new", all: true }));
  model.push(call("read", { path: ".env" }), call("read", { path: ".env" }), "Done.");
  const { page } = await launch({ folder });
  await send(page, "Go");

  await cardOf(page).getByRole("checkbox").first().uncheck();
  await expect(button(page, "Allow once")).toBeEnabled();
  await expect(button(page, "Always")).toBeDisabled();
  await button(page, "Allow once").click();
  await expect(cardOf(page)).toContainText("Reads .env, which may hold secrets.");
  expect(readFileSync(join(folder, "a.txt"), "utf8")).toBe(`old\n${middle}new\n`);
  await button(page, "For this conversation").click();
  await expect(page.getByText("Done.")).toBeVisible();
  expect(sent(model).join()).toContain("hunter2");
});

test("an approval out of sight raises a badge and a notification that leads to it", async ({ launch, model }) => {
  let raise;
  const raised = new Promise((resolve) => {
    raise = resolve;
  });
  model.push(() => raised.then(() => bash("touch made")), "Done.");
  const { app, page } = await launch({ folder: tempFolder() });
  // A bare X server has neither a notification service nor a dock, so this records what would reach them.
  await app.evaluate(({ app, Notification }) => {
    globalThis.desktop = { shown: [], badge: 0 };
    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      desktop.shown.push(this);
    };
    app.setBadgeCount = (badge) => Object.assign(desktop, { badge });
  });
  const seen = () => app.evaluate(() => ({ badge: desktop.badge, titles: desktop.shown.map(({ title }) => title) }));
  await send(page, "Go");
  await expect(page.getByRole("button", { name: "Stop", exact: true })).toBeVisible();
  await page.getByRole("button", { name: "New conversation" }).first().click();
  await expect(page.getByText(/^What shall we do/)).toBeVisible();
  raise();

  await expect.poll(seen).toEqual({ badge: 1, titles: ["Belay needs your approval"] });
  await app.evaluate(() => desktop.shown[0].emit("click"));
  await button(page, "Deny").click();
  await expect.poll(seen).toMatchObject({ badge: 0 });
});

test("long code keeps its ending in view, and unfolds whole", async ({ launch, model }) => {
  const lines = Array.from({ length: 200 }, (_, index) => `step_${index} = ${index}`);
  model.push(call("eval", { language: "py", code: [...lines, "last_line()"].join("\n") }));
  const { page } = await launch({ folder: tempFolder() });
  await send(page, "Go");
  await expect(cardOf(page).getByText("last_line")).toBeInViewport();
  await expect(cardOf(page)).not.toContainText("step_100");
  await button(page, "193 more lines").click();
  await expect(cardOf(page)).toContainText("step_100");
});
