import { useEffect } from "react";
import { openSettings } from "../settings/open.ts";
import { hasMod, isComposing } from "../ui/keys.ts";
import { toggleSidebar, toggleTerminal } from "./layout.ts";
import { pickFolders, startConversation } from "./navigation.ts";

const MOD_SHORTCUTS: Record<string, () => void> = {
  n: startConversation,
  o: pickFolders,
  b: toggleSidebar,
  ",": openSettings,
};

function actionFor(event: KeyboardEvent): (() => void) | undefined {
  if (isComposing(event) || event.altKey || event.shiftKey) return undefined;
  if (event.ctrlKey && event.code === "Backquote") return toggleTerminal;
  // Ctrl with a letter belongs to the shell.
  if (event.ctrlKey && event.target instanceof Element && event.target.closest(".xterm")) return undefined;
  return hasMod(event) ? MOD_SHORTCUTS[event.key.toLowerCase()] : undefined;
}

export function useShortcuts(): void {
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent) {
      const action = actionFor(event);
      if (!action) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat) action();
    }
    // Captured, because a terminal keeps every key that reaches it.
    window.addEventListener("keydown", onKeyDown, true);
    return () => window.removeEventListener("keydown", onKeyDown, true);
  }, []);
}
