import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { request } from "../host/client.ts";
import { useHostQuery } from "../host/queries.ts";
import { savedStores, useStore } from "../ui/store.ts";
import { showError } from "../ui/toasts.tsx";
import { canRevert } from "./files.ts";
import { revert } from "./source.ts";
import type { Review } from "./use-review.ts";

/** By project: the newest revert whose notice was closed. */
const dismissedIn = savedStores("changes.dismissed", "", (saved) => typeof saved === "string");

export type Reverting = ReturnType<typeof useReverting>;

/** A revert asks no question, because the latest one can always be taken back. */
export function useReverting({ source, file, shown }: Review) {
  const { scope, project, conversationId } = source;
  const inGit = scope === "uncommitted";
  const discarded = useHostQuery("git.discarded", { project }, inGit).data;
  const dismissed = useStore(dismissedIn(project));
  const [own, setOwn] = useState<{ path: string; at?: number }>();
  const redoable = useHostQuery("undo.redoable", { id: conversationId ?? "" }, Boolean(own && conversationId)).data;
  // Once something else has been undone, a redo would bring that back instead.
  const reverted = own?.at === redoable?.at ? own?.path : undefined;
  const { mutate, isPending } = useMutation({
    mutationFn: (work: () => Promise<unknown>) => work(),
    onError: showError,
  });
  const run = (work: () => Promise<unknown>) => isPending || mutate(work);

  function revertPart(hunk?: number): void {
    if (!file || !canRevert(source, file)) return;
    const { path } = file;
    run(async () => {
      await revert(source, { path, version: shown?.version ?? file.version, hunk });
      if (!inGit && conversationId) setOwn({ path, ...(await request("undo.redoable", { id: conversationId })) });
    });
  }

  function undo(): void {
    if (inGit && discarded) run(() => request("git.restore", { project, conversationId, id: discarded.id }));
    if (!inGit && reverted && conversationId) run(() => request("undo.redo", { id: conversationId }).then(dismiss));
  }

  function dismiss(): void {
    if (inGit && discarded) dismissedIn(project).set(discarded.id);
    setOwn(undefined);
  }

  const latest = inGit ? (discarded && discarded.id > dismissed ? discarded.path : undefined) : reverted;
  return { revert: revertPart, undo, dismiss, latest };
}
