import * as z from "zod";
import description from "../../resources/prompts/edit.md?raw";
import type { Tool } from "../agent/tool.ts";
import type { Workspace } from "../editing/change.ts";
import { planPatch } from "../editing/patcher.ts";
import { planFileChange } from "./file-plan.ts";

const input = z.object({ input: z.string() });

export function editTool(workspace: Workspace): Tool<z.infer<typeof input>> {
  return {
    name: "edit",
    description,
    input,
    plan: (call) => planFileChange(workspace, () => planPatch(workspace, call.input)),
  };
}
