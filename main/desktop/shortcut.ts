import { globalShortcut, type Input } from "electron";
import { onPlatform, parseChord } from "../protocol/chords.ts";
import type { Reach } from "../protocol/methods/desktop.ts";

export function acceleratorOf(chord: string): string | undefined {
  return onPlatform(chord, process.platform).replace(/\+\+$/, "+Plus") || undefined;
}

export function holdsModifiersOf(chord: string, { control, meta, alt, shift }: Input): boolean {
  const held: Record<string, boolean> = { Ctrl: control, Meta: meta, Alt: alt, Shift: shift };
  return parseChord(onPlatform(chord, process.platform))?.modifiers.every((name) => held[name]) ?? false;
}

/** Makes this the one chord that Belay hears from any app. */
export function bindGlobally(chord: string, onPress: () => void): Reach["shortcut"] {
  const accelerator = acceleratorOf(chord);
  if (accelerator && globalShortcut.isRegistered(accelerator)) return "working";
  globalShortcut.unregisterAll();
  if (!accelerator) return "none";
  return globalShortcut.register(accelerator, onPress) ? "working" : "taken";
}
