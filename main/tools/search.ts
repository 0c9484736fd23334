import * as z from "zod";
import description from "../../resources/prompts/search.md?raw";
import type { Plan, Tool } from "../agent/tool.ts";
import type { Workspace } from "../editing/change.ts";
import type { Artifacts } from "../output/artifacts.ts";
import { lookPlan } from "./look-plan.ts";

const input = z.object({ pattern: z.string().min(1), path: z.string().optional(), ignored: z.boolean().optional() });

export function searchTool(workspace: Workspace, artifacts: Artifacts, home: string): Tool<z.infer<typeof input>> {
  return {
    name: "search",
    description,
    input,
    example: { pattern: "(?i)todo", path: "src/**/*.ts" },
    readOnly: true,
    async plan({ pattern, path = ".", ignored = false }): Promise<Plan> {
      const [{ search }, { placeOf }] = await Promise.all([
        import("../search/search.ts"),
        import("../search/place.ts"),
      ]);
      const artifact = artifacts.resolve(path);
      const isArtifact = artifact !== undefined;
      return lookPlan({
        subject: path === "." ? pattern : `${pattern} in ${path}`,
        isFree: () => isArtifact,
        locate: () =>
          isArtifact ? { path: artifact, name: path, includes: () => true } : placeOf(workspace.project, path),
        look: (place, signal) =>
          search({
            workspace,
            home,
            place,
            isArtifact,
            withIgnored: ignored,
            query: { pattern, signal },
          }),
      });
    },
  };
}
