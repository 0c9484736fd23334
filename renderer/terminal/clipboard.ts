import type { Terminal } from "@xterm/xterm";
import { request } from "../host/client.ts";

export async function copySelection(terminal: Terminal): Promise<void> {
  if (terminal.hasSelection()) await request("desktop.copy", { text: terminal.getSelection() });
}

export async function paste(terminal: Terminal): Promise<void> {
  const text = await request("desktop.paste", {});
  // An Escape in the text could end a bracketed paste early, and the shell would run the rest.
  terminal.paste(text.replaceAll("\x1b", ""));
}

/** The letter of a terminal shortcut: Cmd on macOS, and elsewhere Ctrl+Shift, since Ctrl alone is the shell's. */
export function shortcutOf(event: KeyboardEvent): string | undefined {
  const held = window.belay.platform === "darwin" ? event.metaKey : event.ctrlKey && event.shiftKey;
  return held && !event.altKey ? event.key.toLowerCase() : undefined;
}

export function shortcutLabel(letter: string): string {
  return window.belay.platform === "darwin" ? `⌘${letter}` : `Ctrl+Shift+${letter}`;
}
