import { app } from "electron";
import * as z from "zod";
import { createHost } from "../host/index.ts";
import { Desktop } from "./desktop.ts";
import type { Launch } from "./launch.ts";
import { Log } from "./log.ts";
import { servePages } from "./pages.ts";

const launch = z.object({ folders: z.array(z.string()), quick: z.boolean(), quit: z.boolean() });

export function start(home: string, first: Launch): void {
  const ready = app.whenReady().then(async () => {
    // No sooner, so that the login shell, which the host starts at its first pause, comes after the window.
    const host = createHost({ environment: process.env, interactive: true });
    const log = new Log(home, host.redact);
    logFaults(log);
    servePages();
    const desktop = new Desktop(host, (await host.request("settings.get", {})).values, log, home);
    void desktop.start(first);
    log.note(`Belay ${app.getVersion()} started on Electron ${process.versions.electron}, ${process.platform}`);
    return desktop;
  });
  const open = async (asked: Partial<Launch>) => (await ready).open(asked);
  app.on("second-instance", (_event, _argv, _cwd, data) => open(launch.safeParse(data).data ?? {}));
  // A folder that was dropped on the Dock icon.
  app.on("open-file", (event, path) => {
    event.preventDefault();
    void open({ folders: [path] });
  });
  app.on("activate", () => open({}));
  // Without a listener Electron quits. Closing the main window decides that.
  app.on("window-all-closed", () => {});
}

function logFaults(log: Log): void {
  function report(error: unknown): void {
    console.error(error);
    log.fault(error);
  }
  // Electron's own answer is a dialog that holds up every turn until it is dismissed.
  process.on("uncaughtException", report).on("unhandledRejection", report);
  app.on("child-process-gone", (_event, { type, reason }) => log.note(`The ${type} process ended: ${reason}`));
}
