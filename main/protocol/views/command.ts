import * as z from "zod";

/** What the model was not shown, and where the whole output lies. */
export const elided = z.object({ lines: z.number(), bytes: z.number(), artifact: z.string().optional() });

export const commandView = z.object({
  kind: z.literal("command"),
  command: z.string(),
  cwd: z.string(),
  /** Absent on this machine. */
  host: z.string().optional(),
  /** The `terminal` topic that carries the output while the command runs. */
  terminalId: z.string().optional(),
  exitCode: z.number().optional(),
  waitingForInput: z.boolean().optional(),
  /** The job that the command became, or that holds what it left running. */
  jobId: z.string().optional(),
  timedOut: z.boolean().optional(),
  /** The link to `host` was lost while the command ran. */
  outcomeUnknown: z.boolean().optional(),
  elided: elided.optional(),
});

export type CommandView = z.infer<typeof commandView>;
export type Elided = z.infer<typeof elided>;
