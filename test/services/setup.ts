import { execFile } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { cacheFolder, root } from "../../scripts/setup/commands.mjs";

const PYTHON = `python${readFileSync(join(root, ".python-version"), "utf8").trim()}`;

export const run = (command: string, ...args: string[]) => promisify(execFile)(command, args, { maxBuffer: 2 ** 26 });

/** The cache's folder `name`, or an absolute path, which `install` fills on first use. */
export async function installed(name: string, install: (prefix: string) => Promise<unknown>) {
  const prefix = resolve(cacheFolder, name);
  if (!existsSync(join(prefix, "installed"))) {
    mkdirSync(cacheFolder, { recursive: true });
    await install(prefix);
    writeFileSync(join(prefix, "installed"), "");
  }
  return prefix;
}

export function fromCondaForge(name: string, ...packages: string[]) {
  const channel = ["--override-channels", "--channel", "conda-forge"];
  return installed(name, (prefix) => run("micromamba", "create", "--yes", "--prefix", prefix, ...channel, ...packages));
}

export function fromPyPi(name: string, ...packages: string[]) {
  return installed(`${name}-${PYTHON}`, async (prefix) => {
    await run(PYTHON, "-m", "venv", "--clear", prefix);
    await run(join(prefix, "bin", "python"), "-m", "pip", "install", ...packages);
  });
}

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Waits until `isReady` holds, and fails with the server's output if it ends first. */
export async function untilReady(server, isReady: () => Promise<unknown>) {
  let log = "";
  for (const stream of [server.stdout, server.stderr]) {
    stream?.on("data", (chunk) => {
      log = (log + chunk).slice(-8000);
    });
  }
  while (!(await isReady().catch(() => false))) {
    if (server.exitCode !== null || server.signalCode) throw new Error(`${server.spawnfile} ended:\n${log}`);
    await sleep(100);
  }
}

export const isHealthy = async (url: string) => (await fetch(`${url}/health`)).ok;
