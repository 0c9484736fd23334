import { useEffect, useEffectEvent } from "react";
import type { ConversationState } from "../../main/protocol/conversation.ts";
import { isChordFor } from "../app/chords.ts";
import { useAction } from "../app/shortcuts.ts";
import { isEscapeTaken } from "../composer/stop.ts";
import { useHostQuery } from "../host/queries.ts";
import { deferred } from "../ui/deferred.tsx";
import { useStore } from "../ui/store.ts";
import { undoRequest } from "./open.ts";

const UndoDialog = deferred(async () => (await import("./UndoDialog.tsx")).UndoDialog);
const RedoOffer = deferred(async () => (await import("./RedoOffer.tsx")).RedoOffer);

const DOUBLE_PRESS_MS = 500;

/** The ways into undo, its dialog, and the offer to redo. */
export function UndoDock({ state }: { state: ConversationState }) {
  const { id, entries, running } = state;
  const wanted = useStore(undoRequest);
  const spokeAt = entries.findLast(({ type }) => type === "user")?.at ?? 0;
  // Every undo leaves a notice, so without one there is nothing to ask the host.
  const mayRedo = !running && entries.some(({ type, at }) => type === "notice" && at >= spokeAt);
  const redoable = useHostQuery("undo.redoable", { id }, mayRedo).data;
  const open = () => spokeAt > 0 && undoRequest.set({ id });
  useAction("undoTurn", open);
  useEscapeTwice(!running, open);

  return (
    <>
      {mayRedo && redoable && redoable.at > spokeAt && <RedoOffer key={redoable.at} state={state} />}
      {wanted?.id === id && <UndoDialog state={state} entryId={wanted.entryId} />}
    </>
  );
}

/** Off while a turn runs, so that the press that stops it does not count. */
function useEscapeTwice(enabled: boolean, handler: () => void): void {
  const onTwice = useEffectEvent(handler);
  useEffect(() => {
    if (!enabled) return;
    let lastAt = Number.NEGATIVE_INFINITY;
    const onKeyDown = (event: KeyboardEvent) => {
      const counts = isChordFor("stop", event) && !isEscapeTaken(event);
      const isSecond = counts && event.timeStamp - lastAt < DOUBLE_PRESS_MS;
      lastAt = counts && !isSecond ? event.timeStamp : Number.NEGATIVE_INFINITY;
      if (isSecond) onTwice();
    };
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, [enabled]);
}
