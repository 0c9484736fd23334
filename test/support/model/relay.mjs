// Lets a person play the model.
//   node test/support/model/relay.mjs serve DIR [API]   holds each request; use DIR as BELAY_HOME
//   node test/support/model/relay.mjs show DIR          waits for a request and prints what is new in it
//   node test/support/model/relay.mjs reply DIR [STEP]  answers with text or a step as JSON (or standard input)
import { existsSync, mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";

const [command, folder = "", argument] = process.argv.slice(2);
const requestFile = join(folder, "relay-request.txt");
const replyFile = join(folder, "relay-reply.json");

function publish(file, content) {
  writeFileSync(`${file}.tmp`, content);
  renameSync(`${file}.tmp`, file);
}

async function waitFor(file) {
  while (!existsSync(file)) await sleep(50);
  return readFileSync(file, "utf8");
}

function sections(request) {
  const tools = (request.body.tools ?? []).map((tool) => JSON.stringify(tool.function ?? tool));
  const messages = request.messages.map((message) => {
    const calls = (message.calls ?? []).map((call) => `→ ${call.name} ${call.arguments}`);
    const images = message.images ? `(${message.images} images)` : "";
    const heading = `── ${message.role}${message.isError ? " (error)" : ""} ──`;
    return [heading, message.text, images, ...calls].filter(Boolean).join("\n");
  });
  return [`── system ──\n${request.system}`, `── tools ──\n${tools.join("\n")}`, ...messages];
}

async function serve() {
  const { runnerImport } = await import("vite");
  const { module } = await runnerImport(fileURLToPath(new URL("index.ts", import.meta.url)));
  let shown = [];
  let queue = Promise.resolve();
  async function hold(request) {
    const all = sections(request);
    const firstNew = all.findIndex((section, index) => section !== shown[index]);
    const view = `${all.slice(firstNew).join("\n\n")}\n`;
    shown = all;
    console.log(view);
    publish(requestFile, view);
    const step = JSON.parse(await waitFor(replyFile));
    rmSync(replyFile);
    return step;
  }
  mkdirSync(folder, { recursive: true });
  for (const file of [requestFile, replyFile]) rmSync(file, { force: true });
  const model = await module.startModel((request) => {
    queue = queue.then(() => hold(request));
    return queue;
  });
  const config = JSON.stringify(model.config(argument), null, 2);
  const configFile = join(folder, "config.yml");
  if (existsSync(configFile)) console.log(`${configFile} exists; put these settings in it:\n${config}`);
  else writeFileSync(configFile, config);
  console.log(`Listening on ${model.url}. Start Belay with BELAY_HOME=${folder}`);
}

async function show() {
  console.log(await waitFor(requestFile));
}

async function reply() {
  const input = argument ?? (await text(process.stdin));
  const step = input.trimStart().startsWith("{") ? JSON.parse(input) : input;
  await waitFor(requestFile);
  rmSync(requestFile);
  publish(replyFile, JSON.stringify(step));
}

const run = { serve, show, reply }[command];
if (run && folder) await run();
else {
  console.error("Usage: relay.mjs serve DIR [API] | show DIR | reply DIR [STEP]");
  process.exitCode = 2;
}
