import { spawn } from "node:child_process";
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { cacheFolder } from "../../scripts/setup/commands.mjs";
import { freePort, fromCondaForge, fromPyPi, isHealthy, run, untilReady } from "./setup.ts";

export const MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct";

const beside = (name: string) => fileURLToPath(new URL(name, import.meta.url));

async function installServer() {
  const build = process.platform === "linux" ? "llama.cpp=*=cpu*" : "llama.cpp";
  return join(await fromCondaForge("llama", build), "bin", "llama-server");
}

async function convertModel() {
  const file = join(cacheFolder, `${MODEL.replace("/", "--")}.gguf`);
  if (existsSync(file)) return file;
  const venv = await fromPyPi("gguf", "gguf", "huggingface_hub", "safetensors");
  // huggingface_hub 2 overflows on an inherited timeout of more than 24 days.
  await run(
    "env",
    "HF_HUB_ETAG_TIMEOUT=300",
    join(venv, "bin", "python"),
    beside("llama-convert.py"),
    MODEL,
    `${file}.partial`,
  );
  renameSync(`${file}.partial`, file);
  return file;
}

/** Installs llama.cpp and the model on first use, and serves it on loopback. */
export async function startLlama() {
  const [program, model, port] = await Promise.all([installServer(), convertModel(), freePort()]);
  const options = "--host 127.0.0.1 --ctx-size 8192 --parallel 1 --threads 1 --n-predict 64 --temp 0 --jinja".split(
    " ",
  );
  const template = ["--chat-template-file", beside("llama-template.jinja")];
  const server = spawn(program, ["--model", model, "--port", String(port), ...options, ...template], {
    stdio: ["ignore", "ignore", "pipe"],
  });
  const url = `http://127.0.0.1:${port}`;
  await untilReady(server, () => isHealthy(url));
  // In the middle of a prompt it does not heed SIGTERM.
  return { url, stop: () => server.kill("SIGKILL") };
}
