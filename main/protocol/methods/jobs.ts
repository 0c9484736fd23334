import * as z from "zod";
import { returning } from "./define.ts";

export interface JobSummary {
  id: string;
  name: string;
  command: string;
  conversationId: string;
  project: string;
  running: boolean;
  /** Absent while it runs, and when it was stopped. */
  exitCode?: number;
  /** The first address on this machine or its network that it printed. */
  url?: string;
  terminalId?: string;
  startedAt: number;
}

export const jobMethods = {
  /** Oldest first. */
  "jobs.list": returning<JobSummary[]>().takes(z.object({ conversationId: z.string().optional() })),
  "jobs.stop": returning().takes(z.object({ id: z.string() })),
  /** Stops it if it runs, and runs its command again. A second request meanwhile does nothing. */
  "jobs.restart": returning<JobSummary | undefined>().takes(z.object({ id: z.string() })),
  /** Turns a running foreground command into a job, so that the model goes on. */
  "jobs.background": returning().takes(z.object({ terminalId: z.string() })),
};
