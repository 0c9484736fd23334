import { existsSync } from "node:fs";
import { resolve } from "node:path";
import * as z from "zod";
import description from "../../resources/prompts/read.md?raw";
import type { Skills } from "../agent/skills.ts";
import type { Tool, ToolOutput } from "../agent/tool.ts";
import { targetOf, type Workspace } from "../editing/change.ts";
import {
  isImagePath,
  type Reading,
  type ReadRequest,
  readFolder,
  readImage,
  readStreamed,
  readText,
} from "../editing/reading.ts";
import { parseSelection } from "../editing/selector.ts";
import type { Artifacts } from "../output/artifacts.ts";
import type { Settings } from "../protocol/settings/index.ts";
import { isFolder } from "../system/files.ts";
import { lookPlan } from "./look-plan.ts";

const input = z.object({ path: z.string() });

export function readTool(
  workspace: Workspace,
  scope: { artifacts: Artifacts; settings(): Settings },
  skills: Skills,
): Tool<z.infer<typeof input>> {
  return {
    name: "read",
    description,
    input,
    example: { path: "src/app.ts:40-60" },
    readOnly: true,
    async plan(call, { takesImages }) {
      const { project } = workspace;
      const { path, ranges, raw } = parseSelection(call.path, (name) => existsSync(resolve(project, name)));
      const artifact = scope.artifacts.resolve(path);
      const locate = () =>
        artifact ? { path: artifact, name: path } : targetOf(project, skills.resolve(path) ?? path);
      return lookPlan({
        subject: locate().name + call.path.slice(path.length),
        isFree: (target) => artifact !== undefined || skills.holds(target.path),
        locate,
        look(target, signal) {
          const { defaultLimit } = scope.settings().read;
          const request = { ...target, ranges, raw, limits: workspace.limits(), defaultLimit, signal };
          return artifact ? readStreamed(request) : read(workspace, request, takesImages);
        },
      });
    },
  };
}

async function read(workspace: Workspace, request: ReadRequest, takesImages: boolean): Promise<Reading & ToolOutput> {
  if (isFolder(request.path)) return readFolder(request);
  const image = isImagePath(request.path) ? await readImage(request) : undefined;
  if (!image) return readText(request, workspace);
  const { detail, ...picture } = image;
  if (!takesImages) return { detail, text: `${request.name}: ${detail}. This model cannot see images.` };
  return { detail, text: `${request.name}: ${detail}`, images: [picture] };
}
