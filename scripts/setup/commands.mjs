import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("../..", import.meta.url));
export const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "belay");
export const isRoot = process.getuid?.() === 0;

/**
 * Runs a command in the checkout, and ends this script with its status if it fails.
 * @param {string[]} words
 * @param {NodeJS.ProcessEnv} [environment]
 */
export function run([command = "", ...args], environment = {}) {
  // On Windows npm is a batch file, which only a shell can start.
  const shell = process.platform === "win32" && command === "npm";
  const env = { ...process.env, ...environment };
  const { status, error } = spawnSync(command, args, { cwd: root, stdio: "inherit", env, shell });
  if (error) fail(`Cannot run ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

/**
 * What a command prints, or undefined if it is missing or fails.
 * @param {string[]} words
 */
export function outputOf([command = "", ...args]) {
  const { status, stdout } = spawnSync(command, args, { encoding: "utf8" });
  return status === 0 ? stdout : undefined;
}

/**
 * @param {string} message
 * @returns {never}
 */
export function fail(message) {
  console.error(message);
  process.exit(1);
}

/** Variables that send temporary files to a folder which goes when this script ends. */
export function scratchEnvironment() {
  const scratch = mkdtempSync(join(tmpdir(), "belay-"));
  process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));
  return { TMPDIR: scratch, TEMP: scratch };
}
