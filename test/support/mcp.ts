import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { tempFolder } from "./folders.ts";

const beside = (path: string) => fileURLToPath(new URL(path, import.meta.url));

/** Over stdio only: its HTTP modes listen on every interface. */
export const EVERYTHING = {
  command: process.execPath,
  args: [beside("../../node_modules/@modelcontextprotocol/server-everything/dist/index.js"), "stdio"],
};

const TOOLS = ["echo", "reply", "token", "flood", "hang", "crash", "change"];

/**
 * An mcp.json entry for mcp-stub.mjs, and what its processes have received. It lists `pages`, answers nothing until
 * the file `waitsFor` exists, `shuffles` its tools after a restart, and if `stubborn` stays until it is killed.
 */
export function stub(options = {}) {
  const folder = tempFolder();
  const record = join(folder, "record.jsonl");
  const pages = [
    { tools: TOOLS.map((name) => ({ name, description: `Does ${name}.`, inputSchema: { type: "object" } })) },
  ];
  writeFileSync(join(folder, "stub.json"), JSON.stringify({ record, pages, ...options }));
  const lines = () => (existsSync(record) ? readFileSync(record, "utf8").split("\n").slice(0, -1) : []);
  return {
    entry: { command: process.execPath, args: [beside("mcp-stub.mjs"), join(folder, "stub.json")] },
    seen: (type: string) =>
      lines()
        .map((line) => JSON.parse(line))
        .filter((event) => event.type === type),
  };
}

export function configure(home: string, mcpServers: object) {
  writeFileSync(join(home, "mcp.json"), JSON.stringify({ mcpServers }, null, 2));
}

export const call = (name: string, input = {}) => ({ calls: [{ name: `mcp__${name}`, input }] });
