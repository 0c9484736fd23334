import { readFileSync } from "node:fs";
import { codeOf } from "../protocol/errors.ts";

/** `PID-START`. The start time, where the system gives it cheaply, tells a process from a later one with its pid. */
export function identityOf(pid: number): string {
  return `${pid}-${startTime(pid)}`;
}

export function isAlive(identity: string): boolean {
  const pid = Number.parseInt(identity, 10);
  if (!(pid > 0)) return false;
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (codeOf(error) !== "EPERM") return false;
  }
  return identityOf(pid) === identity;
}

function startTime(pid: number): string {
  if (process.platform !== "linux") return "0";
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, "latin1");
    // The name, in brackets, may hold spaces; the state and the other fields follow it.
    const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
    return fields[0] === "Z" ? "ended" : (fields[19] ?? "0");
  } catch {
    return "ended";
  }
}
