import { expect, onTestFinished } from "vitest";
import { openShell } from "./shell.ts";

export { isAlive, pidIn, STUBBORN } from "./processes.ts";

export const eventually = (read) => expect.poll(read, { timeout: 20_000 });

export function openShellForTest(options?) {
  const shell = openShell(options);
  onTestFinished(shell.close);
  return shell;
}
