import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { promisify } from "node:util";
import { test as base, expect } from "./app.ts";
import { tempFolder } from "./folders.ts";

/** An X server with a window manager, so that keys, focus and shortcuts are real and reach nothing of the developer's. */
export async function startDisplay() {
  const flags = ["-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp", "-noreset"];
  const server = spawn("Xvfb", flags, { stdio: ["ignore", "pipe", "ignore"] });
  const DISPLAY = `:${String(await once(server.stdout, "data")).trim()}`;
  const env = { PATH: process.env.PATH, HOME: tempFolder(), DISPLAY };
  const manager = spawn("openbox", ["--startup", "echo ready"], { env, stdio: ["ignore", "pipe", "ignore"] });
  await once(manager.stdout, "data");
  function close() {
    manager.kill();
    server.kill();
  }
  process.once("exit", close);
  const xdotool = async (...args: string[]) => (await promisify(execFile)("xdotool", args, { env })).stdout.trim();
  return {
    environment: { DISPLAY },
    xdotool,
    activeTitle: () => xdotool("getactivewindow", "getwindowname").catch(() => ""),
    close,
  };
}

/** `launch` starts the app on `display`. */
export const test = base.extend({
  display: [
    // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
    async ({}, use) => {
      const display = await startDisplay();
      await use(display);
      display.close();
    },
    { scope: "worker" },
  ],
  launch: ({ launch, display }, use) => use((options) => launch({ environment: display.environment, ...options })),
});

export const QUICK_TITLE = "Belay quick prompt";

export async function shortcutIsBound(app, accelerator = "Ctrl+Shift+Space") {
  await expect
    .poll(() => app.evaluate(({ globalShortcut }, keys) => globalShortcut.isRegistered(keys), accelerator))
    .toBe(true);
}

export async function pageOf(app, name: "main" | "quick") {
  const ending = name === "quick" ? "?quick" : "index.html";
  const find = () => app.windows().find((page) => page.url().endsWith(ending));
  await expect.poll(find).toBeDefined();
  return find();
}

/** The titles of the windows that are on screen. */
export function shownWindows(app) {
  return app.evaluate(({ BrowserWindow }) =>
    BrowserWindow.getAllWindows().flatMap((window) => (window.isVisible() ? window.getTitle() : [])),
  );
}

/** Calls a method of the page's window, such as `close`. */
export async function onWindow(app, page, method: string, ...args) {
  return (await app.browserWindow(page)).evaluate((window, call) => window[call.method](...call.args), {
    method,
    args,
  });
}

/** A bare X server has no tray, notification service or dock, so this records what would reach them. */
export function recordDesktop(app) {
  return app.evaluate(({ app, dialog, Notification, Tray }) => {
    globalThis.desktop = { notifications: [], questions: [], response: 1, badge: 0 };
    Notification.isSupported = () => true;
    Notification.prototype.show = function () {
      desktop.notifications.push(this);
    };
    Tray.prototype.setContextMenu = (menu) => Object.assign(desktop, { menu });
    Tray.prototype.setToolTip = (tooltip) => Object.assign(desktop, { tooltip });
    app.setBadgeCount = (badge) => Object.assign(desktop, { badge });
    dialog.showMessageBox = async (_window, { message }) => {
      desktop.questions.push(message);
      return { response: desktop.response };
    };
  });
}

/** A step of the model that waits for `release`. */
export function held(reply) {
  const { promise: released, resolve: release } = Promise.withResolvers();
  return { step: () => released.then(() => reply), release };
}
