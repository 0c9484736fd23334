import * as z from "zod";
import description from "../../resources/prompts/write.md?raw";
import type { Tool } from "../agent/tool.ts";
import type { Workspace } from "../editing/change.ts";
import { planRewrite } from "../editing/rewriter.ts";
import { planFileChange } from "./file-plan.ts";

const input = z.object({ path: z.string(), content: z.string() });

export function writeTool(workspace: Workspace): Tool<z.infer<typeof input>> {
  return {
    name: "write",
    description,
    input,
    plan: ({ path, content }) =>
      planFileChange(workspace, async () => ({
        changes: [await planRewrite(workspace, path, content)],
        warnings: [],
        isRewrite: true,
      })),
  };
}
