import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fail, isRoot, outputOf, root, run } from "./commands.mjs";

/** Runs `npm ci` unless node_modules already holds what the lock file names. */
export function installNodePackages() {
  checkNodeVersion();
  const installed = packagesIn("node_modules/.package-lock.json");
  const isCurrent = Object.entries(packagesIn("package-lock.json")).every(
    ([path, { version, optional }]) => path === "" || optional || installed[path]?.version === version,
  );
  if (isCurrent) return;
  if (lstatSync(join(root, "node_modules"), { throwIfNoEntry: false })?.isSymbolicLink()) {
    fail(
      "node_modules differs from the lock file, and is a link whose target `npm ci` would empty. Update it or unlink it.",
    );
  }
  // Every native part ships prebuilt, so no package needs its install script.
  run(["npm", "ci", "--global=false", "--include=dev", "--ignore-scripts", "--loglevel=error"]);
}

/** npm only warns of an old Node, and the build would then fail with an error that names no cause. */
function checkNodeVersion() {
  // An old Node cannot import JSON.
  const { engines } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const oldest = Number(engines.node.replace(">=", ""));
  if (Number.parseInt(process.versions.node, 10) >= oldest) return;
  fail(`Belay needs Node ${oldest} or later, but ${process.execPath} is ${process.version}. See https://nodejs.org.`);
}

/**
 * @param {string} lockFile
 * @returns {Record<string, { version: string, optional?: boolean }>}
 */
function packagesIn(lockFile) {
  const path = join(root, lockFile);
  return existsSync(path) ? JSON.parse(readFileSync(path, "utf8")).packages : {};
}

/**
 * On Debian and its kin, installs the missing packages when root, and otherwise prints the command that does.
 * @param {string[]} names
 */
export function installSystemPackages(names) {
  const listing = outputOf(["dpkg-query", "--show", `--showformat=\${db:Status-Status} \${Package}\n`]);
  if (listing === undefined) return;
  const installed = new Set(listing.split("\n"));
  // Newer releases add "t64" to the names of some libraries.
  const missing = names.filter((name) => !installed.has(`installed ${name}`) && !installed.has(`installed ${name}t64`));
  if (missing.length === 0) return;
  if (isRoot) run(["apt-get", "update", "-q"]);
  const wanted = missing.map((name) => (outputOf(["apt-cache", "show", `${name}t64`]) ? `${name}t64` : name));
  if (!isRoot) fail(`Some system packages are missing. Run:\n\n  sudo apt-get install ${wanted.join(" ")}\n`);
  run(["apt-get", "install", "-y", "-q", "--no-install-recommends", ...wanted], { DEBIAN_FRONTEND: "noninteractive" });
}
