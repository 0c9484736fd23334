import { join, resolve } from "node:path";
import { app, type BrowserWindow, dialog, nativeTheme } from "electron";
import * as z from "zod";
import { createHost } from "../host/index.ts";
import { messageOf } from "../protocol/errors.ts";
import { belayHome } from "../storage/home.ts";
import { avoidBrokenGraphics } from "./graphics.ts";
import { connectPages } from "./ipc.ts";
import { installMenu } from "./menu.ts";
import { announceApprovals } from "./notifications.ts";
import { declarePageScheme, servePages } from "./pages.ts";
import { openMainWindow } from "./window.ts";

const launch = z.object({ folders: z.array(z.string()) });

function folderArguments(): string[] {
  const words = process.argv.slice(1).filter((word) => !word.startsWith("-"));
  // In `electron . FOLDER`, the first word is the app itself.
  return words.slice(process.defaultApp ? 1 : 0).map((folder) => resolve(folder));
}

function bringForward(window: BrowserWindow): void {
  if (window.isMinimized()) window.restore();
  window.focus();
}

async function start(folders: string[]): Promise<void> {
  const host = createHost({ environment: process.env, interactive: true });
  let window: BrowserWindow | undefined;

  async function show(wanted: string[]): Promise<void> {
    await app.whenReady();
    if (!window || window.isDestroyed()) window = openMainWindow();
    else bringForward(window);
    for (const path of wanted) {
      await host.request("projects.show", { path }).catch((error) => {
        void dialog.showMessageBox({ type: "error", message: "Cannot open the folder", detail: messageOf(error) });
      });
    }
  }

  app.on("second-instance", (_event, _argv, _cwd, data) => show(launch.safeParse(data).data?.folders ?? []));
  app.on("open-file", (_event, path) => show([path]));
  app.on("activate", () => show([]));
  app.on("window-all-closed", () => {
    if (process.platform !== "darwin") app.quit();
  });
  app.once("will-quit", (event) => {
    event.preventDefault();
    void host.close().finally(() => app.quit());
  });

  avoidBrokenGraphics();
  declarePageScheme();
  installMenu();
  connectPages(host);
  announceApprovals(host, () => show([]));
  await app.whenReady();
  servePages();
  // Before the window opens, so that it never shows the other theme.
  nativeTheme.themeSource = (await host.request("settings.get", {})).values.appearance.theme;
  await show(folders);
}

const folders = folderArguments();
app.setPath("userData", join(belayHome(process.env), "electron"));
if (app.requestSingleInstanceLock({ folders })) void start(folders);
else app.quit();
