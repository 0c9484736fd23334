import { join } from "node:path";
import { app, Menu } from "electron";
import { createHost } from "../host/index.ts";
import { belayHome } from "../storage/home.ts";
import { Desktop } from "./desktop.ts";
import { avoidBrokenGraphics } from "./graphics.ts";
import { type Launch, launch, readLaunch } from "./launch.ts";
import { Log } from "./log.ts";
import { declarePageScheme, servePages } from "./pages.ts";

function start(home: string, first: Launch): void {
  const host = createHost({ environment: process.env, interactive: true });
  const log = new Log(home, host.redact);
  logFaults(log);
  avoidBrokenGraphics();
  declarePageScheme();
  // The quick prompt then shares the main window's process, at a fraction of the memory of its own.
  app.commandLine.appendSwitch("process-per-site");
  // Spares Electron the building of its default menu.
  Menu.setApplicationMenu(null);

  const ready = app.whenReady().then(async () => {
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

const home = belayHome(process.env);
const asked = readLaunch();
app.setPath("userData", join(home, "electron"));
if (app.requestSingleInstanceLock(asked) && !asked.quit) start(home, asked);
else app.quit();
