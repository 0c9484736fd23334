import * as z from "zod";
import description from "../../resources/prompts/recall.md?raw";
import type { Tool } from "../agent/tool.ts";
import type { Memory } from "../memory/backend.ts";
import { asBackground, counted, lineOf } from "../memory/text.ts";
import { readingPlan } from "./memory-plan.ts";

const input = z.object({ query: z.string().trim().min(1) });

export function recallTool(memory: () => Memory): Tool<z.infer<typeof input>> {
  return {
    name: "recall",
    description: description.trim(),
    input,
    readOnly: true,
    plan: async ({ query }) =>
      readingPlan(query, async (signal) => {
        const items = await memory().recall(query, signal);
        const text = items.length > 0 ? asBackground(items.map(lineOf).join("\n")) : "No memory matches.";
        return [text, counted(items.length)];
      }),
  };
}
