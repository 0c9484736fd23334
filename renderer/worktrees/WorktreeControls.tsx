import { FolderX, GitMerge } from "lucide-react";
import { useState } from "react";
import type { WorktreeSummary } from "../../main/protocol/methods/worktrees.ts";
import { useAction } from "../app/shortcuts.ts";
import { useHostMutation } from "../host/queries.ts";
import { Button, IconButton } from "../ui/controls.tsx";
import { deferred } from "../ui/deferred.tsx";
import { Callout } from "../ui/feedback.tsx";
import { useStore } from "../ui/store.ts";
import { showError } from "../ui/toasts.tsx";
import { askToRemove, pendingRemoval } from "./removal.ts";

const MergeDialog = deferred(async () => (await import("./MergeDialog.tsx")).MergeDialog);
const RemovalDialog = deferred(async () => (await import("./RemovalDialog.tsx")).RemovalDialog);

interface WorktreeControlsProps {
  worktree: WorktreeSummary;
  conversationId: string;
  title: string;
}

/** In the header of a conversation that has a worktree. */
export function WorktreeControls(props: WorktreeControlsProps) {
  const { name, base, folder } = props.worktree;
  const [isMerging, setMerging] = useState(false);
  useAction("mergeWorktree", () => setMerging(true));
  return (
    <>
      <Button variant="quiet" title={`Merge the worktree at ${folder} into ${base}`} onClick={() => setMerging(true)}>
        <GitMerge />
        Merge back
      </Button>
      <IconButton label="Remove worktree" onClick={() => askToRemove(name)}>
        <FolderX />
      </IconButton>
      {isMerging && <MergeDialog {...props} onClose={() => setMerging(false)} />}
    </>
  );
}

export function RemovedWorktree({ worktree: { name, state } }: { worktree: WorktreeSummary }) {
  const restore = useHostMutation("worktrees.restore");
  const action = (
    <Button disabled={restore.isPending} onClick={() => restore.mutate({ name }, { onError: showError })}>
      Restore worktree
    </Button>
  );
  return (
    <Callout level="info" role="status" action={action}>
      This conversation's worktree was removed{state === "kept" && ", and a copy of its work is kept"}. Restore it to go
      on.
    </Callout>
  );
}

export function PendingRemoval() {
  const removal = useStore(pendingRemoval);
  return removal && <RemovalDialog {...removal} />;
}
