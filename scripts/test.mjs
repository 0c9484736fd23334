// `npm test [-- SUITE... NAME...]`: installs what is missing, builds, and runs the suites named, or else unit,
// integration and e2e. Any other word keeps only the files whose name holds it.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fail, root, run, scratchEnvironment } from "./setup/commands.mjs";
import { ELECTRON_LIBRARIES, installElectron } from "./setup/electron.mjs";
import { installNodePackages, installSystemPackages } from "./setup/packages.mjs";

const DEFAULT_SUITES = ["unit", "integration", "e2e"];
const words = process.argv.slice(2);
const named = words.filter((word) => [...DEFAULT_SUITES, "services"].includes(word));
const names = words.filter((word) => !named.includes(word));
const isWanted = (/** @type {string} */ path) => names.length === 0 || names.some((name) => path.includes(name));
const suites = (named.length > 0 ? named : DEFAULT_SUITES).filter((suite) =>
  readdirSync(join(root, "test", suite)).some((file) => isWanted(`test/${suite}/${file}`)),
);
if (suites.length === 0) fail(`No test file matches: ${names.join(" ")}`);
const needsXvfb = process.platform === "linux" && !process.env.DISPLAY;

installNodePackages();
installSystemPackages(["git", "openssh-server", "python3", "ruby"]);
if (suites.includes("e2e")) {
  installSystemPackages([...ELECTRON_LIBRARIES, ...(needsXvfb ? ["xauth", "fonts-dejavu-core"] : [])]);
  installSystemPackages(["xvfb", "openbox", "xdotool"]);
  installElectron();
}
run([process.execPath, "scripts/build.mjs"]);

const environment = scratchEnvironment();
const projects = suites.filter((suite) => suite !== "e2e").map((suite) => `--project=${suite}`);
if (projects.length > 0)
  run([process.execPath, "node_modules/vitest/vitest.mjs", "run", ...projects, ...names], environment);
if (suites.includes("e2e")) {
  const display = needsXvfb ? ["xvfb-run", "--auto-servernum", "--server-args=-screen 0 1920x1200x24"] : [];
  run([...display, process.execPath, "node_modules/@playwright/test/cli.js", "test", ...names], environment);
}
