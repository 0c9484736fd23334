import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import { _electron, test as base, expect, type Page } from "@playwright/test";
import { tempHome, testEnvironment } from "./home.ts";
import { startModel } from "./model/index.ts";

export { expect };

const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** Starts the built app in real Electron. The caller closes `app`. */
export async function launchApp({ home, folder = undefined, flags = [], environment = {} }) {
  const app = await _electron.launch({
    executablePath: createRequire(import.meta.url)("electron"),
    args: [ROOT, ...flags, ...(folder ? [folder] : [])],
    env: testEnvironment(home, environment),
  });
  const page = await app.firstWindow();
  await page.waitForLoadState();
  return { app, page };
}

/** Drops paths on the window as a file manager would. */
export async function drop(page: Page, paths: string[], { x = 600, y = 300 } = {}) {
  const session = await page.context().newCDPSession(page);
  for (const type of ["dragEnter", "dragOver", "drop"] as const) {
    await session.send("Input.dispatchDragEvent", {
      type,
      x,
      y,
      data: { items: [], files: paths, dragOperationsMask: 1 },
    });
  }
  await session.detach();
}

/** Composes やま, presses a key that the input method takes for itself, and commits 山. */
export async function composeWith(page, key: string) {
  const session = await page.context().newCDPSession(page);
  await session.send("Input.imeSetComposition", { text: "やま", selectionStart: 2, selectionEnd: 2 });
  await session.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key, code: key, windowsVirtualKeyCode: 229 });
  await session.send("Input.insertText", { text: "山" });
}

export async function send(page: Page, text: string) {
  const composer = page.getByRole("textbox", { name: "Message" });
  await composer.fill(text);
  await composer.press("Enter");
}

/**
 * `model` is a scripted model with an empty script. `launch` starts the app, by default on a new data folder that is
 * set up for that model, and fails the test if a page throws.
 */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Playwright reads a fixture's needs from this pattern
  model: async ({}, use) => {
    const model = await startModel();
    await use(model);
    await model.close();
  },
  launch: async ({ model }, use) => {
    const apps = [];
    const errors = [];
    await use(async ({ settings = {}, home = tempHome({ ...model.config(), ...settings }), ...options } = {}) => {
      const { app, page } = await launchApp({ home, ...options });
      apps.push(app);
      page.on("pageerror", (error) => errors.push(error));
      return { app, page, home };
    });
    await Promise.all(apps.map((app) => app.close()));
    expect(errors).toEqual([]);
  },
});
