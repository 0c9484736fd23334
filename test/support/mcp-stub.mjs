// A stdio MCP server without the SDK, which would refuse to misbehave as these tests need. See `stub` in mcp.ts.
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const { record, pages, waitsFor, shuffles, stubborn } = JSON.parse(readFileSync(process.argv[2], "utf8"));
const note = (event) => appendFileSync(record, `${JSON.stringify(event)}\n`);
const send = (message) => process.stdout.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
const text = (value) => ({ content: [{ type: "text", text: value }] });

const isRestart = existsSync(record);
note({ type: "start", pid: process.pid, cwd: process.cwd(), env: process.env, args: process.argv.slice(3) });
console.log("A banner that is no JSON");
console.error(`starting with ${process.env.API_TOKEN}`);
if (stubborn) {
  setInterval(() => {}, 1000);
  for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => {});
}
while (waitsFor && !existsSync(waitsFor)) await sleep(20);

const tools = {
  echo: (input) => text(input.text),
  reply: (input) => input,
  token: () => text(`the token is ${process.env.API_TOKEN}, the mode ${process.env.MODE}`),
  flood: ({ lines }) => text(Array.from({ length: lines }, (_, index) => `line ${index}`).join("\n")),
  huge: () => text("x".repeat(33 * 2 ** 20)),
  hang: () => new Promise(() => {}),
  crash: () => process.exit(3),
  change() {
    pages[0].tools = [{ name: "fresh" }, { name: "echo" }];
    send({ method: "notifications/tools/list_changed" });
    return text("changed");
  },
};

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: { listChanged: true } },
    serverInfo: { name: "stub", version: "1" },
  }),
  "tools/list"(params) {
    const page = pages?.[Number(params?.cursor ?? 0)];
    return shuffles && isRestart ? { ...page, tools: page.tools.toReversed() } : page;
  },
  "tools/call": ({ name, arguments: input }) => (tools[name] ?? (() => text(`ran ${name}`)))(input),
};

createInterface({ input: process.stdin }).on("line", async (line) => {
  const { id, method, params } = JSON.parse(line);
  note({ type: method, ...params });
  if (id !== undefined && method) send({ id, result: (await methods[method]?.(params)) ?? {} });
});
