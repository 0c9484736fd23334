// `npm start [-- FOLDER]`: installs what is missing, builds, and opens the window.
import { resolve } from "node:path";
import { fail, isRoot, root, run } from "./setup/commands.mjs";
import { ELECTRON_LIBRARIES, installElectron } from "./setup/electron.mjs";
import { installNodePackages, installSystemPackages } from "./setup/packages.mjs";

installNodePackages();
installSystemPackages(ELECTRON_LIBRARIES);
const electron = installElectron();
run([process.execPath, "scripts/build.mjs"]);

if (process.platform === "linux" && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
  fail("There is no display to open the window on. Use `xvfb-run npm start`, or `node dist/main/cli.js run PROMPT`.");
}
const calledFrom = process.env.INIT_CWD ?? ".";
const args = process.argv.slice(2).map((word) => (word.startsWith("-") ? word : resolve(calledFrom, word)));
// Chromium refuses to start its sandbox as root. An editor's terminal may tell Electron to act as plain Node.
run([electron, ...(isRoot ? ["--no-sandbox"] : []), root, ...args], { ELECTRON_RUN_AS_NODE: undefined });
