import { join } from "node:path";
import { Skills } from "../agent/skills.ts";
import type { Tool } from "../agent/tool.ts";
import type { Workspace } from "../editing/change.ts";
import { limitsOf } from "../editing/page.ts";
import { SnapshotStore } from "../editing/snapshots.ts";
import { recoverWrites } from "../editing/write-files.ts";
import { realPath } from "../system/real-path.ts";
import { editTool } from "../tools/edit.ts";
import { findTool } from "../tools/find.ts";
import { readTool } from "../tools/read.ts";
import { replaceTool } from "../tools/replace.ts";
import { searchTool } from "../tools/search.ts";
import { writeTool } from "../tools/write.ts";
import type { Toolkit, ToolScope } from "./feature.ts";

export function createFileToolkit(
  scope: ToolScope,
  home: string,
  record?: Workspace["record"],
): Toolkit & { snapshots: SnapshotStore } {
  // One journal for all conversations, so that the next one undoes any interrupted write.
  const journal = join(home, "writes");
  for (const notice of recoverWrites(journal)) scope.notify("warning", notice, true);
  const snapshots = new SnapshotStore(join(scope.directory, "tags.jsonl"));
  const realHome = realPath(process.cwd(), home);
  const workspace: Workspace = {
    project: scope.project,
    snapshots,
    journal,
    record,
    namesakes: async (missing) =>
      (await import("../search/namesakes.ts")).namesakesOf(missing, scope.project, realHome),
    limits: () => limitsOf(scope.settings()),
  };
  const skills = new Skills(scope.project, home);
  const read = readTool(workspace, scope, skills);
  const reported = new Set<string>();
  return {
    snapshots,
    forUser: [read],
    async instructions() {
      const { sections, problems } = await skills.load();
      for (const problem of problems) {
        if (!reported.has(problem) && !scope.parent) scope.notify("warning", problem);
        reported.add(problem);
      }
      return sections;
    },
    rest: () => snapshots.forgetTexts(),
    tools(): Tool[] {
      const { mode } = scope.settings().edit;
      return [
        read,
        searchTool(workspace, scope.artifacts, realHome),
        findTool(workspace),
        writeTool(workspace),
        ...(mode === "replace" ? [] : [editTool(workspace)]),
        ...(mode === "hashline" ? [] : [replaceTool(workspace)]),
      ];
    },
  };
}
