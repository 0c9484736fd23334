import * as z from "zod";

const taskProgress = z.object({
  description: z.string(),
  assignment: z.string(),
  agent: z.string(),
  status: z.enum(["waiting", "running", "finished", "failed", "stopped"]),
  /** The subagent's own conversation, once it has begun. */
  conversationId: z.string().optional(),
  /** Its latest call, while it runs. */
  activity: z.string().optional(),
  calls: z.number(),
  spent: z.object({ tokens: z.number(), cost: z.number().nullable() }),
});

export const taskView = z.object({ kind: z.literal("task"), tasks: z.array(taskProgress) });

export type TaskProgress = z.infer<typeof taskProgress>;
