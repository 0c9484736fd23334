import { randomUUID } from "node:crypto";
import { readFileSync } from "node:fs";
import { attempt, codeOf } from "../protocol/errors.ts";

/** `PID-START`. The start time, where the system gives it cheaply, tells a process from a later one with its pid. */
export function identityOf(pid: number): string {
  return `${pid}-${statusOf(pid)?.[19] ?? 0}`;
}

export function isAlive(identity: string): boolean {
  const pid = Number.parseInt(identity, 10);
  return pid > 0 && isRunning(pid) && identityOf(pid) === identity;
}

/** A new file name that tells whether this process still lives. */
export function ownedName(): string {
  return `${identityOf(process.pid)}.${randomUUID()}`;
}

export function isOrphan(name: string): boolean {
  return !isAlive(name.split(".")[0] ?? "");
}

export function isRunning(pid: number): boolean {
  return process.platform === "linux" ? statusOf(pid) !== undefined : signal(pid, 0);
}

/** False when there is no such process. */
export function signal(pid: number, name: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, name);
  } catch (error) {
    return codeOf(error) !== "ESRCH";
  }
}

/** The fields of Linux's proc_pid_stat(5) from the third on. Undefined once it has ended, even if not yet collected. */
export function statusOf(pid: number): string[] | undefined {
  const stat = readProc(`${pid}/stat`);
  // The name before them may itself hold spaces and brackets.
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  return stat && fields[0] !== "Z" ? fields : undefined;
}

/** Empty when the process has gone, or is not ours to read. */
export function readProc(path: string): string {
  return attempt(() => readFileSync(`/proc/${path}`, "utf8")) ?? "";
}
