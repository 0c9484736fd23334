#!/usr/bin/env node
import manifest from "../../package.json" with { type: "json" };
import { attempt, codeOf, messageOf, UsageError } from "../protocol/errors.ts";
import { printable } from "../protocol/text.ts";
import { belayHome } from "../storage/home.ts";
import { enableCodeCache } from "../system/code-cache.ts";
import { EXIT, USAGE } from "./usage.ts";

async function main(args: string[]): Promise<number> {
  const [command, ...rest] = args;
  if (command === "--help" || command === "-h") return print(USAGE);
  if (command === "--version") return print(`${manifest.version}\n`);
  if (!attempt(() => process.cwd())) throw new UsageError("The current folder no longer exists. Change to another.");
  enableCodeCache(belayHome(process.env));
  if (command === "run") return (await import("./run.ts")).run(rest);
  if (command === "undo" || command === "redo") return (await import("./undo.ts")).undo(command, rest);
  if (command === "doctor") return (await import("./doctor.ts")).doctor(rest);
  return (await import("./open-window.ts")).openWindow(args);
}

function print(text: string): number {
  process.stdout.write(text);
  return EXIT.finished;
}

function report(error: unknown): number {
  process.stderr.write(`belay: ${printable(messageOf(error))}\n`);
  return error instanceof UsageError || codeOf(error)?.startsWith("ERR_PARSE_ARGS") ? EXIT.usage : EXIT.failed;
}

function drained(stream: NodeJS.WriteStream): Promise<unknown> {
  return new Promise((resolve) => stream.write("", resolve));
}

let outputFailure: Error | undefined;
// A reader such as `head` may leave early, but output that a full disk lost must not pass for success.
process.stdout.on("error", (error) => {
  if (codeOf(error) !== "EPIPE") outputFailure ??= new Error(`Cannot write the output: ${messageOf(error)}`);
});
process.stderr.on("error", () => {});

void main(process.argv.slice(2))
  .catch(report)
  .then(async (status) => {
    // Waits for a slow reader of the output, but not for an idle socket or an open standard input.
    await drained(process.stdout);
    const finalStatus = outputFailure ? report(outputFailure) : status;
    await drained(process.stderr);
    process.exit(finalStatus);
  });
