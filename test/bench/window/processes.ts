import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

/** A process and all that descend from it. */
function family(root: number): number[] {
  const table = execFileSync("ps", ["-eo", "pid=,ppid="], { encoding: "utf8" }).trim().split("\n");
  const pairs = table.map((line) => line.trim().split(/ +/).map(Number));
  const below = (pid: number) => [pid, ...pairs.flatMap(([child, parent]) => (parent === pid ? below(child) : []))];
  return below(root);
}

/** A thread or process that has just ended counts for nothing. */
function figureIn(path: string, pattern: RegExp): number {
  try {
    return Number(pattern.exec(readFileSync(path, "utf8"))?.[1] ?? 0);
  } catch {
    return 0;
  }
}

/** Proportional set size, which counts a page that processes share only once. */
export function mebibytes(root: number): number {
  return sum(family(root).map((pid) => figureIn(`/proc/${pid}/smaps_rollup`, /^Pss: +(\d+)/m))) / 1024;
}

function cpuNanoseconds(root: number): Map<string, number> {
  const threads = family(root).flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((id) => `${pid}/task/${id}`));
  return new Map(threads.map((thread) => [thread, figureIn(`/proc/${thread}/schedstat`, /^(\d+)/)]));
}

/** The share of one core that the processes take over the next `ms`. */
export async function cpuPercent(root: number, ms: number): Promise<number> {
  const before = cpuNanoseconds(root);
  await sleep(ms);
  const spent = [...cpuNanoseconds(root)].map(([thread, now]) => now - (before.get(thread) ?? 0));
  return (100 * sum(spent)) / 1e6 / ms;
}
