// Idle memory and the quick prompt's delay, against a bare Electron app. Linux only.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { setTimeout as sleep } from "node:timers/promises";
import { _electron } from "@playwright/test";
import { launchApp } from "../support/app.ts";
import { onWindow, pageOf, shortcutIsBound, startDisplay } from "../support/desktop.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome, testEnvironment } from "../support/home.ts";
import { startModel } from "../support/model/index.ts";
import { median, report } from "./measure.ts";

const SETTLE_MS = 2500;
const BARE = `const { app, BrowserWindow } = require("electron");
app.disableHardwareAcceleration();
app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 840 }).loadURL("data:text/html,<textarea>"));`;

/** Proportional set size, and the part of it that is not files, which other running copies of Electron share. */
async function mebibytes(app) {
  await sleep(SETTLE_MS);
  const pids = await app.evaluate(({ app }) => app.getAppMetrics().map(({ pid }) => pid));
  const rollups = pids.map((pid) => readFileSync(`/proc/${pid}/smaps_rollup`, "utf8")).join("");
  const total = (field: string) =>
    [...rollups.matchAll(new RegExp(`^${field}: +(\\d+)`, "gm"))].reduce((sum, [, size]) => sum + size / 1024, 0);
  return { all: total("Pss"), own: total("Pss") - total("Pss_File") };
}

async function bareMemory() {
  const folder = tempFolder({ "index.js": BARE });
  const executablePath = createRequire(import.meta.url)("electron");
  const app = await _electron.launch({
    executablePath,
    args: [folder],
    env: testEnvironment(folder, display.environment),
  });
  await app.firstWindow();
  return mebibytes(app).finally(() => app.close());
}

async function launch() {
  const { app, page } = await launchApp({ home, folder: project, environment: display.environment });
  await page.getByRole("textbox", { name: "Message" }).waitFor();
  await shortcutIsBound(app);
  return { app, page };
}

/** From the key to the first frame in which the message box has the keyboard. */
async function summon(app) {
  await app.evaluate(({ app, BrowserWindow }) => {
    const READY = `new Promise(function poll(done) {
      requestAnimationFrame(() => document.activeElement.matches("textarea") ? done(Date.now()) : poll(done));
    })`;
    const warm = BrowserWindow.getAllWindows().find((window) => !window.isVisible());
    const made =
      warm ?? new Promise((resolve) => app.once("browser-window-created", (_event, window) => resolve(window)));
    // Under Playwright a page always believes that it has the focus, so the window is asked.
    globalThis.ready = Promise.resolve(made)
      .then((window) => new Promise((resolve) => window.once("focus", () => resolve(window))))
      .then(({ webContents }) => webContents.executeJavaScript(READY));
  });
  const stampThenPress = "keydown ctrl+shift exec --sync --args 2 date +%s%3N key --delay 0 space keyup ctrl+shift";
  const pressed = Number(await display.xdotool(...stampThenPress.split(" ")));
  const delay = (await app.evaluate(() => globalThis.ready)) - pressed;
  assert(delay > 0);
  await onWindow(app, await pageOf(app, "quick"), "hide");
  await sleep(300);
  return delay;
}

const display = await startDisplay();
const model = await startModel();
const [home, project] = [tempHome(model.config()), tempFolder()];
const bare = await bareMemory();
const row = (state: string, { all, own }) => ({
  State: state,
  "PSS, MiB": all,
  "Times bare": all / bare.all,
  "Without files, MiB": own,
  "Times bare, without files": own / bare.own,
});

const { app, page } = await launch();
const memory = [row("Bare Electron", bare), row("Main window", await mebibytes(app))];
const cold = await summon(app);
const warm = [];
for (let run = 0; run < 9; run++) warm.push(await summon(app));
memory.push(row("Main window and a hidden quick prompt", await mebibytes(app)));
await onWindow(app, page, "close");
memory.push(row("Hidden quick prompt only", await mebibytes(app)));
await app.close();

const next = await launch();
await onWindow(next.app, next.page, "close");
await sleep(SETTLE_MS);
const prepared = await summon(next.app);
await next.app.close();
await model.close();
display.close();

report("Idle memory", memory);
report("From the shortcut to a focused message box", [
  { Prompt: "Not loaded yet", ms: cold },
  { Prompt: "Loaded out of sight, first use", ms: prepared },
  { Prompt: "Later uses (median)", ms: median(warm) },
]);
