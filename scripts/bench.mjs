// `npm run bench [-- NAME...]`: builds, then runs each test/bench/NAME.bench.ts in a process of its own.
import { readdirSync } from "node:fs";
import { basename, join } from "node:path";
import { root, run, scratchEnvironment } from "./setup/commands.mjs";
import { ELECTRON_LIBRARIES, installElectron } from "./setup/electron.mjs";
import { installNodePackages, installSystemPackages } from "./setup/packages.mjs";

installNodePackages();
installSystemPackages([...ELECTRON_LIBRARIES, "xvfb", "openbox", "xdotool"]);
installSystemPackages(["git", "openssh-server", "python3", "ruby", "iproute2", "ripgrep", "fd-find", "bubblewrap"]);
installElectron();
const { bundleForNode } = await import("./bundle.mjs");
run([process.execPath, "scripts/build.mjs"]);

const SUFFIX = ".bench.ts";
const all = readdirSync(join(root, "test/bench")).flatMap((file) =>
  file.endsWith(SUFFIX) ? [basename(file, SUFFIX)] : [],
);
const environment = scratchEnvironment();
for (const name of process.argv.length > 2 ? process.argv.slice(2) : all) {
  // Bundled as the app is, and as deep below the root, so that it times the same code and finds the same files.
  await bundleForNode({ [name]: `test/bench/${name}${SUFFIX}` }, ".bench/bundle", { external: ["@playwright/test"] });
  run([process.execPath, "--expose-gc", `.bench/bundle/${name}.js`], environment);
}
