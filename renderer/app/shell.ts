import { useEffect } from "react";
import { ACTION_IDS, type ActionId, isShellAction } from "../../main/protocol/actions.ts";
import type { Draft } from "../../main/protocol/methods/composer.ts";
import type { Place, Reach, ShellEvent } from "../../main/protocol/methods/desktop.ts";
import { changeDraft, joinDrafts } from "../composer/drafts.ts";
import { request } from "../host/client.ts";
import { createStore } from "../ui/store.ts";
import { showError } from "../ui/toasts.tsx";
import { select, selection } from "./navigation.ts";
import { handleAction, runAction } from "./shortcuts.ts";

/** Undefined until the shell has tried the tray and the shortcut. */
export const reach = createStore<Reach | undefined>(undefined);

/** Counts the times that the quick prompt has come into view. */
export const summons = createStore(0);

export const quickIsVisible = createStore(false);

function follow(event: ShellEvent): void {
  if (event.type === "show") show(event.place, event.draft);
  else if (event.type === "action") runUnlessInDialog(event.id);
  else if (event.type === "failure") showError(event.message);
  else if (event.type === "reach") reach.set(event.reach);
  else if (event.type === "visibility") quickIsVisible.set(event.visible);
  else summons.set(summons.get() + 1);
}

/** On macOS the menus get every chord that the page leaves alone. */
function runUnlessInDialog(id: ActionId): void {
  if (!document.querySelector("[data-modal]")) runAction(id);
}

function show({ project, conversationId }: Place, draft?: Draft): void {
  select(project, conversationId);
  const target = selection.get();
  if (target && draft) changeDraft(target, (own) => joinDrafts(own, draft));
}

/** Connects the page to the desktop shell. Call it after the page's own `useAction`s, which early events may need. */
export function useShell(): void {
  useEffect(() => {
    const removals = ACTION_IDS.filter(isShellAction).map((id) =>
      handleAction(id, () => request("desktop.run", { id }).catch(showError)),
    );
    window.belay.onShellEvent(follow);
    return () => {
      for (const remove of removals) remove();
    };
  }, []);
}
