import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished } from "vitest";
import { openShell } from "./shell.ts";

/** Ignores polite signals, and writes its child's pid to child.pid. */
export const STUBBORN = `sh -c 'trap "" TERM HUP; sleep 300 & echo $! >child.pid; wait'`;

export const eventually = (read) => expect.poll(read, { timeout: 20_000 });

export function openShellForTest(options?) {
  const shell = openShell(options);
  onTestFinished(shell.close);
  return shell;
}

export async function pidIn(folder: string) {
  const read = () => Number(readFileSync(join(folder, "child.pid"), "utf8"));
  await eventually(read).toBeGreaterThan(0);
  return read();
}

/** Asks `ps`, so that it does not share a fault with the code under test. */
export function isAlive(pid: number) {
  try {
    return !execFileSync("ps", ["-o", "stat=", "-p", String(pid)], { encoding: "utf8" }).startsWith("Z");
  } catch (error) {
    if (error.status === 1) return false;
    throw error;
  }
}
