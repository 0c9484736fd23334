import { setImmediate as yieldToEvents } from "node:timers/promises";
import type { Plan } from "../agent/tool.ts";
import { type FileChange, QuotingRefusal, targetOf, type Workspace } from "../editing/change.ts";
import { commit, type Proposal, previewOf, writeOf } from "../editing/commit.ts";
import { firstGap } from "../editing/ranges.ts";
import { isUnchanged } from "../editing/write-files.ts";
import type { Effect } from "../protocol/approvals.ts";

/** The plan of `edit`, `replace` or `write`: the proposed change, or a refusal that has to quote the file. */
export async function planFileChange(workspace: Workspace, propose: () => Promise<Proposal>): Promise<Plan> {
  try {
    const proposal = await propose();
    // For a huge change, the new bytes and the preview are each a long stretch of work.
    await yieldToEvents();
    return changePlan(workspace, proposal);
  } catch (error) {
    if (error instanceof QuotingRefusal) return refusalPlan(workspace, error);
    throw error;
  }
}

function changePlan(workspace: Workspace, proposal: Proposal): Plan {
  const { changes } = proposal;
  const leadsToSameFile = ({ spellings, path }: FileChange) =>
    spellings.every((spelling) => targetOf(workspace.project, spelling).path === path);
  return {
    effects: changes.flatMap((change) => effectsOf(workspace, change)),
    preview: previewOf(changes),
    isCurrent: async () => changes.every((change) => leadsToSameFile(change) && isUnchanged(writeOf(change))),
    async run({ rejectedHunks, signal }) {
      if (signal.aborted) return { text: "Stopped. Nothing was written.", status: "interrupted" };
      const { text, view, wrote } = await commit(workspace, proposal, rejectedHunks);
      return { text, view, status: wrote ? "ok" : "error", bounded: true };
    },
  };
}

/** The result shows neighbouring lines, which is a read unless the model has seen the whole file. */
function effectsOf({ snapshots }: Workspace, { path, before }: FileChange): Effect[] {
  const known = (before && snapshots.find(path, before)?.seen.whole) ?? [];
  const revealsText = firstGap(known, { start: 0, end: before?.lineCount ?? 0 });
  return revealsText ? readAndWrite(path) : [{ kind: "write", path }];
}

function readAndWrite(path: string): Effect[] {
  return [
    { kind: "read", path },
    { kind: "write", path },
  ];
}

function refusalPlan({ snapshots }: Workspace, { target, message, explain }: QuotingRefusal): Plan {
  const { path, name } = target;
  const effects: Effect[] = [{ kind: "read", path }];
  return {
    // For a file that may not be read freely, a miss asks for what a hit would, or the verdict would tell them apart.
    ...(snapshots.latest(path)
      ? { effects, judgedAs: "read" }
      : { effects: readAndWrite(path), freeAs: { tool: "read", effects } }),
    preview: { kind: "plain", subject: name, detail: `${message}; nothing to write` },
    run: async () => ({ text: explain(), status: "error", bounded: true }),
  };
}
