import { useEffect } from "react";
import { isChordFor } from "../app/chords.ts";
import { request } from "../host/client.ts";
import { showError } from "../ui/toasts.tsx";

export function stopTurn(id: string): void {
  request("conversations.stop", { id }).catch(showError);
}

/** Popups, terminals and other fields have their own use for Escape. */
const KEEPS_ESCAPE = "[role=dialog], [role=menu], [role=listbox], input, textarea:not([data-composer])";

export function isEscapeTaken({ repeat, defaultPrevented, target }: KeyboardEvent): boolean {
  return repeat || defaultPrevented || (target instanceof Element && target.closest(KEEPS_ESCAPE) !== null);
}

export function useEscapeToStop(runningId: string | null): void {
  useEffect(() => {
    if (runningId === null) return;
    const onKeyDown = (event: KeyboardEvent) => {
      if (isChordFor("stop", event) && !isEscapeTaken(event)) stopTurn(runningId);
    };
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, [runningId]);
}
