import * as z from "zod";
import description from "../../resources/prompts/find.md?raw";
import type { Tool } from "../agent/tool.ts";
import type { Workspace } from "../editing/change.ts";
import { lookPlan } from "./look-plan.ts";

const input = z.object({ pattern: z.string().min(1), path: z.string().optional(), ignored: z.boolean().optional() });

export function findTool({ project, limits }: Workspace): Tool<z.infer<typeof input>> {
  return {
    name: "find",
    description,
    input,
    readOnly: true,
    async plan({ pattern, path = ".", ignored = false }) {
      const { find, locateFind } = await import("../search/find.ts");
      return lookPlan({
        subject: path === "." ? pattern : `${pattern} in ${path}`,
        locate: () => locateFind(project, path, pattern),
        look: (place, signal) =>
          find({ place, pattern: place.pattern, withIgnored: ignored, limits: limits(), signal }),
      });
    },
  };
}
