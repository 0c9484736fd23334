import * as z from "zod";
import { commandView } from "./command.ts";
import { diffView } from "./diff.ts";
import { evalView } from "./eval.ts";
import { taskView } from "./task.ts";
import { todoView } from "./todo.ts";

/** A call whose result text is all there is to show: `subject` is its path or pattern, `detail` say "40 lines". */
const plainView = z.object({ kind: z.literal("plain"), subject: z.string(), detail: z.string().optional() });

const mcpView = z.object({
  kind: z.literal("mcp"),
  arguments: z.record(z.string(), z.unknown()),
  progress: z.string().optional(),
});

const questionView = z.object({
  kind: z.literal("question"),
  question: z.string(),
  choices: z.array(z.string()),
  answer: z.string().optional(),
});

/** What the window shows of a tool call. The model never sees it. */
export const toolView = z.discriminatedUnion("kind", [
  plainView,
  diffView,
  commandView,
  evalView,
  mcpView,
  taskView,
  todoView,
  questionView,
]);

export type ToolView = z.infer<typeof toolView>;
