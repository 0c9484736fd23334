// `npm run package [-- TARGET...]`: builds this platform's packages into release/. `dir` is the plain folder.
import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { run } from "./setup/commands.mjs";
import { installElectron, isStandIn } from "./setup/electron.mjs";
import { installNodePackages, installSystemPackages } from "./setup/packages.mjs";

installNodePackages();
const electron = dirname(installElectron());
run([process.execPath, "scripts/build.mjs"]);

const asked = process.argv.slice(2);
const builder = [process.execPath, "node_modules/electron-builder/cli.js", "--publish=never"];
const platform = process.platform === "darwin" ? "--mac" : process.platform === "win32" ? "--win" : "--linux";

if (isStandIn()) await packageOffline(asked.length > 0 ? asked : ["deb", "tar.gz"]);
else run([...builder, platform, ...asked]);

/**
 * Where Electron cannot be downloaded, neither can electron-builder's tools, so the system's stand in for them.
 * @param {string[]} targets
 */
async function packageOffline(targets) {
  if (targets.includes("tar.gz")) installSystemPackages(["p7zip-full"]);
  const version = readFileSync(join(electron, "version"), "utf8").trim();
  const runtime = [`--config.electronDist=${electron}`, `--config.electronVersion=${version}`];
  const others = targets.filter((target) => target !== "deb" && target !== "dir");
  run([...builder, "--linux", "dir", ...others, ...runtime], {
    ELECTRON_BUILDER_7ZIP_PATH: "/usr/bin/7za",
    ELECTRON_BUILDER_COMPRESSION_LEVEL: "1",
  });
  if (targets.includes("deb")) (await import("./deb.mjs")).wrapInDeb();
  console.error(`These packages hold the stand-in Electron ${version}. Do not release them.`);
}
