import * as z from "zod";

export const todoItem = z.object({ text: z.string().min(1), status: z.enum(["pending", "doing", "done"]) });

export const todoView = z.object({ kind: z.literal("todo"), items: z.array(todoItem) });

export type TodoItem = z.infer<typeof todoItem>;
