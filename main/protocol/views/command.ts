import * as z from "zod";

export const commandView = z.object({
  kind: z.literal("command"),
  command: z.string(),
  cwd: z.string(),
  /** Absent on this machine. */
  host: z.string().optional(),
  /** The `terminal` topic that carries the output while the command runs. */
  terminalId: z.string().optional(),
  exitCode: z.number().optional(),
});

export type CommandView = z.infer<typeof commandView>;
