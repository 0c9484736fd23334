import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { testEnvironment } from "./home.ts";

export const CLI = fileURLToPath(new URL("../../dist/main/cli.js", import.meta.url));

/** Starts the built command line. `done` resolves when it has ended. */
export function startCli(args: string[], { home, cwd = undefined, input = undefined, environment = {} }) {
  const child = spawn(process.execPath, [CLI, ...args], {
    cwd,
    env: testEnvironment(home, environment),
    stdio: [input === undefined ? "ignore" : "pipe", "pipe", "pipe"],
  });
  child.stdin?.end(input);
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) {
    child[name].setEncoding("utf8").on("data", (text) => {
      output[name] += text;
    });
  }
  const done = once(child, "close").then(([status, signal]) => ({ status, signal, ...output }));
  return { child, output, done };
}

export function runCli(args: string[], options) {
  return startCli(args, options).done;
}
