import * as z from "zod";
import description from "../../resources/prompts/todo.md?raw";
import type { Tool } from "../agent/tool.ts";
import { todoProgress } from "../protocol/views/subject.ts";
import { todoItem } from "../protocol/views/todo.ts";

const input = z.object({ items: z.array(todoItem).max(100) });

/** The list has no store of its own: the latest call's view is the list, so it follows rewinds and forks. */
export const todoTool: Tool<z.infer<typeof input>> = {
  name: "todo",
  description,
  input,
  plan: async ({ items }) => ({
    effects: [],
    preview: { kind: "todo", items },
    run: async () => ({ text: `${todoProgress(items)}.` }),
  }),
};
