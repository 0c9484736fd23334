import * as z from "zod";
import description from "../../resources/prompts/replace.md?raw";
import type { Tool } from "../agent/tool.ts";
import type { Workspace } from "../editing/change.ts";
import { planReplacement } from "../editing/replacer.ts";
import { planFileChange } from "./file-plan.ts";

const input = z.object({ path: z.string(), old: z.string(), new: z.string(), all: z.boolean().optional() });

export function replaceTool(workspace: Workspace): Tool<z.infer<typeof input>> {
  return {
    name: "replace",
    description,
    input,
    plan: (call) =>
      planFileChange(workspace, async () => ({ changes: [await planReplacement(workspace, call)], warnings: [] })),
  };
}
