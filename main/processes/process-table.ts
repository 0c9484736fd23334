import { execFile } from "node:child_process";
import { readdirSync, readlinkSync } from "node:fs";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { attempt } from "../protocol/errors.ts";
import { readProc, statusOf } from "../system/process-identity.ts";

export interface ProcessRow {
  pid: number;
  parent: number;
  /** On macOS, whose `ps` shows no sessions, the process group. */
  session: number;
  /** The environment that it started with; empty where we may not see it. */
  environment: string;
  /** Its limit on file locks, where Linux tells of one. */
  lockLimit?: number;
}

const ROWS_BETWEEN_PAUSES = 64;
const MAX_EXEC_MS = 50;

/**
 * The living processes; none on Windows. With `youngerThan`, a pid handed out a moment ago, Linux skips those that
 * started before it, which makes this cheap enough to follow every command.
 */
export async function listProcesses(youngerThan?: number): Promise<ProcessRow[]> {
  if (process.platform === "win32") return [];
  if (process.platform !== "linux") return listWithPs();
  const rows: ProcessRow[] = [];
  for (const pid of candidates(youngerThan)) {
    const [state, parent, , session] = statusOf(pid) ?? [];
    if (!state) continue;
    const environment = await environmentOf(pid);
    rows.push({ pid, parent: Number(parent), session: Number(session), environment, lockLimit: lockLimitIn(pid) });
    if (rows.length % ROWS_BETWEEN_PAUSES === 0) await setImmediate();
  }
  return rows;
}

async function environmentOf(pid: number): Promise<string> {
  const environment = readProc(`${pid}/environ`);
  if (environment) return environment;
  // It is empty in the middle of exec, which is just where `setsid server &` is when its command ends.
  for (let waited = 0; waited < MAX_EXEC_MS && isLoadingProgram(pid); waited++) await sleep(1);
  return readProc(`${pid}/environ`);
}

function lockLimitIn(pid: number): number | undefined {
  const limit = /^Max file locks +(\d+)/m.exec(readProc(`${pid}/limits`))?.[1];
  return limit === undefined ? undefined : Number(limit);
}

function isLoadingProgram(pid: number): boolean {
  const { 20: memorySize, 23: codeAddress } = statusOf(pid) ?? [];
  return memorySize !== "0" && codeAddress === "0";
}

/** The pid that was handed out last. Only Linux tells; elsewhere it is 0. */
export function newestPid(): number {
  return Number(readProc("loadavg").split(" ").at(-1));
}

function candidates(youngerThan: number | undefined): number[] {
  const newest = youngerThan ? newestPid() : 0;
  if (newest === youngerThan) return [];
  // Pids wrap around, and then their order says nothing.
  const floor = youngerThan && newest > youngerThan ? youngerThan : 0;
  return readdirSync("/proc")
    .map(Number)
    .filter((pid) => pid > floor);
}

async function listWithPs(): Promise<ProcessRow[]> {
  const columns = "pid=,ppid=,pgid=,stat=,command=";
  const { stdout } = await promisify(execFile)("/bin/ps", ["-axwwE", "-o", columns], { maxBuffer: Infinity });
  return [...stdout.matchAll(/^ *(\d+) +(\d+) +(\d+) +[^Z\s]\S* (.*)$/gm)].map((match) => ({
    pid: Number(match[1]),
    parent: Number(match[2]),
    session: Number(match[3]),
    environment: match[4] ?? "",
  }));
}

const READ_SYSCALL = process.arch === "arm64" ? "63" : "0";

/** Whether the process is blocked reading a terminal. Only Linux tells. */
export function isReadingTerminal(pid: number): boolean {
  const [call, descriptor] = readProc(`${pid}/syscall`).split(" ");
  if (call !== READ_SYSCALL) return false;
  return /^\/dev\/(tty|pts\/)/.test(attempt(() => readlinkSync(`/proc/${pid}/fd/${Number(descriptor)}`)) ?? "");
}
