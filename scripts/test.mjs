// `npm test [-- SUITE...]`: installs what is missing, builds, and runs unit, integration and e2e, or the suites named.
import { run, scratchEnvironment } from "./setup/commands.mjs";
import { ELECTRON_LIBRARIES, installElectron } from "./setup/electron.mjs";
import { installNodePackages, installSystemPackages } from "./setup/packages.mjs";

const suites = process.argv.length > 2 ? process.argv.slice(2) : ["unit", "integration", "e2e"];
const needsXvfb = process.platform === "linux" && !process.env.DISPLAY;

installNodePackages();
installSystemPackages(["git", "openssh-server"]);
if (suites.includes("e2e")) {
  installSystemPackages([...ELECTRON_LIBRARIES, ...(needsXvfb ? ["xvfb", "xauth", "fonts-dejavu-core"] : [])]);
  installElectron();
}
run([process.execPath, "scripts/build.mjs"]);

const environment = scratchEnvironment();
const projects = suites.filter((suite) => suite !== "e2e").map((suite) => `--project=${suite}`);
if (projects.length > 0) run([process.execPath, "node_modules/vitest/vitest.mjs", "run", ...projects], environment);
if (suites.includes("e2e")) {
  const display = needsXvfb ? ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1200x24"] : [];
  run([...display, process.execPath, "node_modules/@playwright/test/cli.js", "test"], environment);
}
