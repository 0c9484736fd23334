import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, renameSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { homedir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "belay");
const run = (command: string, ...args: string[]) => promisify(execFile)(command, args, { maxBuffer: 2 ** 26 });
const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url));

async function installServer() {
  const prefix = join(cache, "llama");
  const installed = join(prefix, "installed");
  if (!existsSync(installed)) {
    const build = process.platform === "linux" ? "llama.cpp=*=cpu*" : "llama.cpp";
    await run(
      "micromamba",
      "create",
      "--yes",
      "--prefix",
      prefix,
      "--override-channels",
      "--channel",
      "conda-forge",
      build,
    );
    writeFileSync(installed, "");
  }
  return join(prefix, "bin", "llama-server");
}

async function convertModel() {
  const file = join(cache, `${MODEL.replace("/", "--")}.gguf`);
  if (existsSync(file)) return file;
  const python = join(cache, "gguf-venv", "bin", "python");
  await run("python3", "-m", "venv", join(cache, "gguf-venv"));
  await run(python, "-m", "pip", "install", "gguf", "huggingface_hub", "safetensors");
  await run(python, beside("llama-convert.py"), MODEL, `${file}.partial`);
  renameSync(`${file}.partial`, file);
  return file;
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address();
  await once(probe.close(), "close");
  return port;
}

/** Installs llama.cpp and the model on first use, and serves it on loopback. */
export async function startLlama() {
  mkdirSync(cache, { recursive: true });
  const [program, model, port] = await Promise.all([installServer(), convertModel(), freePort()]);
  const options = "--host 127.0.0.1 --ctx-size 8192 --parallel 1 --threads 1 --n-predict 64 --temp 0 --jinja".split(
    " ",
  );
  const template = ["--chat-template-file", beside("llama-template.jinja")];
  const server = spawn(program, ["--model", model, "--port", String(port), ...options, ...template], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  let log = "";
  server.stderr.on("data", (chunk) => {
    log += chunk;
  });
  const url = `http://127.0.0.1:${port}`;
  while (!(await fetch(`${url}/health`).catch(() => undefined))?.ok) {
    if (server.exitCode !== null || server.signalCode) throw new Error(`llama-server ended:\n${log}`);
    await sleep(100);
  }
  return { url, stop: () => server.kill() };
}
