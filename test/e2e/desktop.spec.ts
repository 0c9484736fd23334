import { once } from "node:events";
import { mkdirSync, readFileSync, rmdirSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { composeWith, drop, expect, send } from "../support/app.ts";
import { held, onWindow, pageOf, recordDesktop, shortcutIsBound, test } from "../support/desktop.ts";
import { tempFolder } from "../support/folders.ts";
import { isAlive, pidIn, STUBBORN } from "../support/processes.ts";

test.skip(process.platform !== "linux", "Needs an X server");

const boxOf = (page) => page.getByRole("textbox", { name: "Message" });
const bash = (command: string, more = {}) => ({ calls: [{ name: "bash", input: { command, ...more } }] });
const pickInMenu = (app, id: string) =>
  app.evaluate(({ Menu }, item) => Menu.getApplicationMenu().getMenuItemById(item).click(), id);
const projectsOf = (page) =>
  page.evaluate(async () => (await window.belay.request("projects.list", {})).value.map(({ name }) => name));

test("dropped folders open whatever their names, a link opens its target, and a bad one stops no other", async ({
  launch,
}) => {
  const names = ["two words", "-rf", "<b>&amp; $(x) 100%20#?", "山 🧗", "line\nbreak"];
  const many = Array.from({ length: 3000 }, (_, index) => [`big/${index % 60}/${index}.txt`, ""]);
  const parent = tempFolder(Object.fromEntries([...names.map((name) => [`${name}/a.txt`, ""]), ...many]));
  const at = (name: string) => join(parent, name);
  symlinkSync(at("big"), at("link"));
  symlinkSync(parent, at("big/up"));
  const { page } = await launch();
  await expect(page.getByRole("heading", { name: "Open a project" })).toBeVisible();

  const session = await page.context().newCDPSession(page);
  const drag = { x: 600, y: 300, data: { items: [], files: [parent], dragOperationsMask: 1 } };
  await session.send("Input.dispatchDragEvent", { type: "dragEnter", ...drag });
  await expect(page.getByRole("heading", { name: "Drop to open" })).toBeVisible();
  await drop(page, [at("-rf/a.txt"), ...names.map(at), at("big"), at("link")]);
  await expect(page.getByRole("heading", { name: "Drop to open" })).toBeHidden();
  await expect(page.getByText("What shall we do in big?")).toBeVisible();
  expect(await projectsOf(page)).toEqual(["big", ...names.toReversed()]);
  await expect(page.getByRole("navigation")).toContainText(names[2]);
  await expect(page.getByRole("alert")).toContainText("a.txt is a file");
});

test("a dropped folder that cannot be read is reported", async ({ launch }) => {
  test.skip(process.getuid() === 0, "Root can read every folder");
  const locked = join(tempFolder(), "locked");
  mkdirSync(locked, { mode: 0 });
  const { page } = await launch();
  await expect(page.getByRole("heading", { name: "Open a project" })).toBeVisible();
  await drop(page, [locked]);
  await expect(page.getByRole("alert")).toContainText(`no permission to read ${locked}`);
  rmdirSync(locked);
});

test("the palette and the menus reach actions, conversations, projects and settings", async ({ launch, model }) => {
  model.push("Noted.");
  const parent = tempFolder({ "alpha/a.txt": "", "beta/b.txt": "" });
  const { app, page } = await launch({ flags: [join(parent, "beta")], folder: join(parent, "alpha") });
  await expect(page.getByText("What shall we do in alpha?")).toBeVisible();
  await send(page, "Rename the walrus");
  await expect(page.getByText("Noted.")).toBeVisible();
  const search = page.getByRole("combobox", { name: "Command palette" });
  async function pick(query: string, option: RegExp) {
    await page.keyboard.press("Control+K");
    await search.fill(query);
    await expect(page.getByRole("option").first()).toHaveText(option);
    await page.keyboard.press("Enter");
    await expect(search).toBeHidden();
  }

  await pick("beta", /^beta/);
  await expect(page.getByText("What shall we do in beta?")).toBeVisible();
  await expect(boxOf(page)).toBeFocused();
  await pick("walrus", /^Rename the walrus/);
  await expect(page.getByText("Noted.")).toBeVisible();
  await pick("hide sidebar", /sidebarCtrl\+B$/);
  await expect(page.getByRole("navigation")).toBeHidden();
  await pickInMenu(app, "toggleSidebar");
  await expect(page.getByRole("navigation")).toBeVisible();

  await pickInMenu(app, "openPalette");
  await expect(search).toBeFocused();
  await composeWith(page, "Enter");
  await composeWith(page, "Escape");
  await expect(search).toHaveValue("山山");
  await expect(page.getByText("Nothing matches")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(boxOf(page)).toBeFocused();
  await pick("ssh", /^SSH hosts/);
  await expect(page.getByRole("tab", { name: "SSH hosts" })).toHaveAttribute("aria-selected", "true");
});

test("the tray and notifications follow a turn that is out of sight", async ({ launch, model }) => {
  const [asking, failing] = [
    held(bash("touch made")),
    held({ fault: { type: "status", status: 400, message: "No." } }),
  ];
  model.push("In view.", asking.step, "Done.", failing.step);
  const folder = tempFolder();
  const { app, page } = await launch({ folder });
  await shortcutIsBound(app);
  await recordDesktop(app);
  const tray = () => app.evaluate(() => [desktop.tooltip, ...(desktop.menu?.items ?? []).map(({ label }) => label)]);
  const titles = () => app.evaluate(() => desktop.notifications.map(({ title }) => title));
  const lookAway = async () => {
    await page.keyboard.press("Control+N");
    await expect(page.getByText(/^What shall we do/)).toBeVisible();
  };
  await send(page, "Cut & paste");
  await expect(page.getByText("In view.")).toBeVisible();
  await send(page, "Go on");
  await expect.poll(tray).toEqual(expect.arrayContaining(["Belay is working", "Cut && paste", basename(folder)]));
  await lookAway();
  asking.release();
  await expect.poll(tray).toEqual(expect.arrayContaining(["Belay needs you", "Approve bash: Cut && paste"]));

  await app.evaluate(() => desktop.menu.items.find(({ label }) => label.startsWith("Approve")).click());
  await page.getByRole("button", { name: "Allow once" }).click();
  await expect(page.getByText("Done.")).toBeVisible();
  await expect.poll(tray).toContain("Belay");
  await send(page, "Once more");
  await lookAway();
  failing.release();
  await expect.poll(titles).toEqual(["Belay needs your approval", "Belay could not finish"]);

  const finishing = held("At last.");
  model.push(finishing.step);
  await send(page, "Another");
  await expect(page.getByRole("button", { name: "Stop", exact: true })).toBeVisible();
  await onWindow(app, page, "close");
  await expect.poll(titles).toContain("Belay is still running");
  finishing.release();
  await expect.poll(titles).toContain("Belay has finished");
  await app.evaluate(() => desktop.notifications.at(-1).emit("click"));
  await expect((await pageOf(app, "main")).getByText("At last.")).toBeVisible();
});

test("quitting asks while work runs, and SIGTERM ends it all without asking", async ({ launch, model }) => {
  model.push(bash(STUBBORN, { background: true }), held("Never").step);
  const folder = tempFolder();
  const { app, page } = await launch({ folder, settings: { tools: { approvalMode: "auto" } } });
  await recordDesktop(app);
  await send(page, "Serve");
  const pid = await pidIn(folder);
  await expect.poll(() => model.requests.length).toBe(2);
  await page.keyboard.press("Control+Q");
  await expect
    .poll(() => app.evaluate(() => desktop.questions))
    .toEqual(["Quit and stop 1 turn and 1 background job?"]);
  expect(isAlive(pid)).toBe(true);

  const exited = once(app.process(), "exit");
  app.process().kill("SIGTERM");
  expect(await exited).toEqual([0, null]);
  expect(isAlive(pid)).toBe(false);
});

test("a page that crashes comes back with its approval and draft, and the log tells of it without keys", async ({
  launch,
  model,
  display,
}) => {
  model.push(bash("touch made"), "Done.");
  const key = "correct-horse-battery";
  const { app, page, home } = await launch({
    folder: tempFolder(),
    environment: { ...display.environment, SOME_TOKEN: key },
  });
  await page.evaluate((path) => window.belay.request("projects.open", { path }), `/nowhere/${key}`);
  await send(page, "A private wish");
  await expect(page.getByRole("button", { name: "Allow once" })).toBeEnabled();
  await boxOf(page).fill("Half a thought");
  // The hidden quick prompt shares the process.
  await pickInMenu(app, "quickPrompt");
  const quick = await pageOf(app, "quick");
  await boxOf(quick).fill("Another");
  await quick.getByRole("button", { name: "Hide" }).click();
  const quickWindow = await app.browserWindow(quick);

  // Playwright never takes up a crashed page again.
  const window = await app.browserWindow(page);
  await window.evaluate(({ webContents }) => {
    const back = new Promise((resolve) => webContents.once("did-finish-load", () => resolve()));
    process.kill(webContents.getOSProcessId(), "SIGKILL");
    return back;
  });
  const inPage = (code: string) =>
    window.evaluate(({ webContents }, text) => webContents.executeJavaScript(text), code);
  const allow = `[...document.querySelectorAll("button:enabled")].find((each) => /Allow once/.test(each.textContent))`;
  await expect.poll(() => inPage(`document.querySelector("textarea")?.value`)).toBe("Half a thought");
  await expect.poll(() => inPage(`Boolean(${allow})`)).toBe(true);
  await inPage(`${allow}.click()`);
  await expect.poll(() => inPage("document.body.innerText")).toMatch(/A private wish.*Done\./s);

  const quickDraft = ({ webContents }) => webContents.executeJavaScript(`document.querySelector("textarea")?.value`);
  await expect.poll(() => quickWindow.evaluate(quickDraft)).toBe("Another");

  const log = () => readFileSync(join(home, "logs/belay.log"), "utf8");
  await expect.poll(log).toContain("The main page ended: killed");
  expect(log()).toContain("The folder /nowhere/[redacted] does not exist");
  expect(log()).not.toContain("private wish");
});

test("the window's place and zoom are remembered, unless its display has gone", async ({ launch }) => {
  const zoomOf = (page) => page.evaluate(() => devicePixelRatio);
  const first = await launch();
  await expect(first.page.getByRole("heading", { name: "Open a project" })).toBeVisible();
  const bounds = { x: 130, y: 90, width: 910, height: 620 };
  await onWindow(first.app, first.page, "setBounds", bounds);
  await expect.poll(() => onWindow(first.app, first.page, "getBounds")).toEqual(bounds);
  await first.page.keyboard.press("Control+=");
  await first.page.keyboard.press("Control+=");
  await expect.poll(() => zoomOf(first.page)).toBeCloseTo(1.2);
  await first.app.close();

  const { home } = first;
  const second = await launch({ home });
  await expect.poll(() => onWindow(second.app, second.page, "getBounds")).toEqual(bounds);
  await expect.poll(() => zoomOf(second.page)).toBeCloseTo(1.2);
  await second.app.close();

  const far = { bounds: { ...bounds, x: 9000 }, maximized: false, fullscreen: false };
  writeFileSync(join(home, "window.json"), JSON.stringify({ version: 1, data: far }));
  const third = await launch({ home });
  const { x, width } = await onWindow(third.app, third.page, "getBounds");
  expect([width, x + width <= 1600]).toEqual([910, true]);
});

test("a right click offers to paste in a field and to copy a link", async ({ launch, model }) => {
  model.push("See [the guide](https://example.com/guide).");
  const { app, page } = await launch({ folder: tempFolder() });
  await app.evaluate(({ Menu }) => {
    Menu.prototype.popup = function () {
      globalThis.offered = this.items;
    };
  });
  const offered = () => app.evaluate(() => globalThis.offered?.map(({ label }) => label));
  await send(page, "Where is it?");
  await page.getByRole("textbox", { name: "Message" }).click({ button: "right" });
  await expect.poll(offered).toContain("Paste");
  await page.getByRole("link", { name: "the guide" }).click({ button: "right" });
  await expect.poll(offered).toContain("Copy link");
  await app.evaluate(() => globalThis.offered.at(-1).click());
  expect(await app.evaluate(({ clipboard }) => clipboard.readText())).toBe("https://example.com/guide");
});
