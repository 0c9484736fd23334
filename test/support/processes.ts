import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

/** Ignores polite signals, and writes its child's pid to child.pid. */
export const STUBBORN = `sh -c 'trap "" TERM HUP; sleep 300 & echo $! >child.pid; wait'`;

export async function pidIn(folder: string) {
  const path = join(folder, "child.pid");
  for (const deadline = Date.now() + 30_000; Date.now() < deadline; await sleep(20)) {
    const pid = existsSync(path) && Number(readFileSync(path, "utf8"));
    if (pid) return pid;
  }
  throw new Error(`No pid was written to ${path}`);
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
