import * as z from "zod";
import description from "../../resources/prompts/reflect.md?raw";
import type { Tool } from "../agent/tool.ts";
import type { Caller, Memory } from "../memory/backend.ts";
import { asBackground } from "../memory/text.ts";
import { readingPlan } from "./memory-plan.ts";

const input = z.object({ query: z.string().trim().min(1) });

export function reflectTool(memory: () => Memory, caller: Caller): Tool<z.infer<typeof input>> {
  return {
    name: "reflect",
    description: description.trim(),
    input,
    readOnly: true,
    plan: async ({ query }) =>
      readingPlan(query, async (signal) => [asBackground(await memory().reflect(query, caller, signal))]),
  };
}
