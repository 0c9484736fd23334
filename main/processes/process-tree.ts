import { execFile } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { isRunning, signal } from "../system/process-identity.ts";
import { listProcesses } from "./process-table.ts";

/** A child of Belay and all that it started. */
export interface Tree {
  /** The name of a variable that they all inherit, which still tells after `setsid` or the death of a parent. */
  mark: string;
  /** The child. Left out once so much time has passed that another process could have its pid. */
  root?: number;
}

/**
 * A daemon such as nginx or Redis leaves its session, loses its parent and overwrites its environment. It keeps its
 * resource limits, so a shell also marks its commands with this limit on file locks, which Linux does not enforce.
 */
export function lockLimitOf(mark: string): number {
  return Number.parseInt(mark.slice(-12), 16);
}

const GRACE_MS = 1000;
const GIVE_UP_MS = 3000;

export async function membersOf({ mark, root }: Tree, youngerThan?: number): Promise<number[]> {
  const rows = await listProcesses(youngerThan);
  const members = new Set(rows.filter((row) => row.lockLimit === lockLimitOf(mark)).map(({ pid }) => pid));
  const isOurs = (pid: number) => pid === root || members.has(pid);
  for (let known = -1; known !== members.size;) {
    known = members.size;
    for (const { pid, parent, session, environment } of rows) {
      // Parent and session catch a process that has cleared its environment.
      if (isOurs(pid) || isOurs(parent) || isOurs(session) || environment.includes(`${mark}=`)) members.add(pid);
    }
  }
  members.delete(process.pid);
  return [...members];
}

/** Asks every member to stop, and kills those that have not within the grace period. */
export async function endTree(tree: Tree): Promise<void> {
  if (process.platform === "win32") return endOnWindows(tree);
  const startedAt = Date.now();
  const asked = new Set<number>();
  let members = await membersOf(tree);
  for (let pause = 2; members.length > 0 && Date.now() - startedAt < GIVE_UP_MS; pause = Math.min(pause * 2, 50)) {
    const overdue = Date.now() - startedAt > GRACE_MS;
    for (const pid of members) {
      if (overdue) signal(pid, "SIGKILL");
      else if (!asked.has(pid)) askToStop(pid, pid === tree.root);
      asked.add(pid);
    }
    await sleep(pause);
    // A member known only through its parent must not get away when that parent dies first.
    members = [...new Set([...(await membersOf(tree)), ...members.filter(isRunning)])];
  }
}

function askToStop(pid: number, isRoot: boolean): void {
  signal(pid, "SIGTERM");
  // An interactive shell ignores SIGTERM.
  if (isRoot) signal(pid, "SIGHUP");
}

function endOnWindows({ root }: Tree): Promise<void> {
  return new Promise((resolve) => {
    if (root === undefined) resolve();
    else execFile("taskkill", ["/pid", String(root), "/t", "/f"], { windowsHide: true }, () => resolve());
  });
}
