import { join } from "node:path";
import type { Tool } from "../agent/tool.ts";
import type { Workspace } from "../editing/change.ts";
import { limitsOf } from "../editing/page.ts";
import { SnapshotStore } from "../editing/snapshots.ts";
import { recoverWrites } from "../editing/write-files.ts";
import { createEditTool } from "../tools/edit.ts";
import { createReadTool } from "../tools/read.ts";
import { createReplaceTool } from "../tools/replace.ts";
import { createWriteTool } from "../tools/write.ts";
import type { Toolkit, ToolScope } from "./feature.ts";

/** Conversations that share a `journal` folder undo each other's interrupted writes. */
export function createFileToolkit(
  scope: ToolScope,
  journal = join(scope.directory, "writes"),
): Toolkit & { snapshots: SnapshotStore } {
  for (const notice of recoverWrites(journal)) scope.notify("warning", notice, true);
  const snapshots = new SnapshotStore(join(scope.directory, "tags.jsonl"));
  const workspace: Workspace = { project: scope.project, snapshots, journal, limits: () => limitsOf(scope.settings()) };
  return {
    snapshots,
    tools(): Tool[] {
      const { mode } = scope.settings().edit;
      return [
        createReadTool(workspace, scope),
        createWriteTool(workspace),
        ...(mode === "replace" ? [] : [createEditTool(workspace)]),
        ...(mode === "hashline" ? [] : [createReplaceTool(workspace)]),
      ];
    },
  };
}
