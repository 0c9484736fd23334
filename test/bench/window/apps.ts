import { cpSync, realpathSync } from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { tempFolder } from "../../support/folders.ts";

export interface App {
  executablePath: string;
  args: string[];
}

const ROOT = fileURLToPath(new URL("../..", import.meta.url));
const PACKAGED = `${ROOT}release/linux-unpacked/belay-desktop`;
const ELECTRON = createRequire(import.meta.url)("electron");

export const isPackaged = !process.env.BENCH_CHECKOUT;

/** PSS splits a file's pages among all who map it. The package has a binary to itself, so the bare app gets one too. */
const BARE_ELECTRON = isPackaged ? copyOf(ELECTRON) : ELECTRON;

function copyOf(executable: string): string {
  const folder = tempFolder();
  cpSync(dirname(realpathSync(executable)), folder, { recursive: true });
  return join(folder, basename(executable));
}

export function belay(project: string): App {
  return isPackaged
    ? { executablePath: PACKAGED, args: [project] }
    : { executablePath: ELECTRON, args: [ROOT, project] };
}

/** One page with a text box, drawn the way that Belay is on this machine. */
export function bare(): App {
  const folder = tempFolder({
    "index.js": `const { app, BrowserWindow, Menu } = require("electron");
      const has = (name) => require("fs").existsSync(require("path").join(process.execPath, "..", name));
      if (has("libEGL.so") && !has("libGLESv2.so")) app.disableHardwareAcceleration();
      Menu.setApplicationMenu(null);
      app.whenReady().then(() => new BrowserWindow({ width: 1280, height: 840 }).loadFile("index.html"));`,
    "index.html": `<textarea placeholder="Message"></textarea>
      <script>document.querySelector("textarea").focus(); performance.mark("composer")</script>`,
  });
  return { executablePath: BARE_ELECTRON, args: [folder] };
}
