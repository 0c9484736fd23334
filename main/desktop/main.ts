import { join } from "node:path";
import { app, Menu } from "electron";
import { belayHome } from "../storage/home.ts";
import { enableCodeCache } from "../system/code-cache.ts";
import { avoidBrokenGraphics } from "./graphics.ts";
import { readLaunch } from "./launch.ts";
import { declarePageScheme } from "./pages.ts";

/** What must be settled before the app is ready. */
function prepareElectron(): void {
  avoidBrokenGraphics();
  declarePageScheme();
  // The quick prompt then shares the main window's process, at a fraction of the memory of its own.
  app.commandLine.appendSwitch("process-per-site");
  // Windows shows notifications only under the id that the installer registered.
  if (process.platform === "win32") app.setAppUserModelId("app.belay.desktop");
  // Spares Electron the building of its default menu.
  Menu.setApplicationMenu(null);
}

const home = belayHome(process.env);
const asked = readLaunch();
app.setPath("userData", join(home, "electron"));
if (app.requestSingleInstanceLock(asked) && !asked.quit) {
  prepareElectron();
  enableCodeCache(home);
  void import("./start.ts").then(({ start }) => start(home, asked));
} else {
  app.quit();
}
