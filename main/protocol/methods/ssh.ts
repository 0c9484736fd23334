import * as z from "zod";
import { type SshHostSettings, sshHostName } from "../settings/ssh.ts";
import { returning } from "./define.ts";

export interface SshHost extends SshHostSettings {
  name: string;
  source: "settings" | "config";
}

export type ConnectionTest =
  { state: "running"; terminalId?: string; waitingForInput?: boolean } | { state: "passed" | "failed"; text: string };

const named = z.object({ name: sshHostName });

export const sshMethods = {
  /** Each host with its latest connection test. */
  "ssh.hosts": returning<(SshHost & { test?: ConnectionTest })[]>().takes(z.object({})),
  /** Logs in afresh. Settles when the test is over. */
  "ssh.test": returning().takes(named),
  "ssh.cancelTest": returning().takes(named),
};
