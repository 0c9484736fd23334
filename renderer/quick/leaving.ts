import { useEffect } from "react";
import type { ActionId } from "../../main/protocol/actions.ts";
import { selection, startConversation } from "../app/navigation.ts";
import { draftOf, EMPTY_DRAFT, isBlank } from "../composer/drafts.ts";
import { isEscapeTaken } from "../composer/stop.ts";
import { request } from "../host/client.ts";
import { isComposing } from "../ui/keys.ts";
import { showError } from "../ui/toasts.tsx";

export function hide(): void {
  request("desktop.hideQuick", {}).catch(showError);
}

export function showInMain(action: ActionId): void {
  request("desktop.showMain", { action }).catch(showError);
}

/** The conversation goes on in the main window, with whatever was typed for it. */
export function moveToMain(): void {
  const place = selection.get() ?? undefined;
  const draft = place && draftOf(place).get();
  if (place) draftOf(place).set(EMPTY_DRAFT);
  request("desktop.showMain", { place, draft }).then(startConversation, (error) => {
    if (place && draft) draftOf(place).set(draft);
    showError(error);
  });
}

/** While a turn runs, Escape stops it. Afterwards it puts the conversation away, unless a reply has been begun. */
export function useEscapeToDismiss(running: boolean): void {
  useEffect(() => {
    if (running) return;
    function onKeyDown(event: KeyboardEvent) {
      if (event.key !== "Escape" || isComposing(event) || isEscapeTaken(event)) return;
      const current = selection.get();
      hide();
      if (current && isBlank(draftOf(current).get())) startConversation();
    }
    window.addEventListener("keydown", onKeyDown);
    return () => window.removeEventListener("keydown", onKeyDown);
  }, [running]);
}
