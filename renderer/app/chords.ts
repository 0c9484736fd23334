import { type ActionId, byAction } from "../../main/protocol/actions.ts";
import { chordText, onPlatform, parseChord } from "../../main/protocol/chords.ts";
import { isComposing } from "../ui/keys.ts";
import { createStore, useStore } from "../ui/store.ts";

/** The chord of each action, as the settings have it. */
export const bindings = createStore(byAction(({ chord }) => chord));

const PUNCTUATION: Record<string, string> = {
  Backquote: "`",
  Minus: "-",
  Equal: "=",
  BracketLeft: "[",
  BracketRight: "]",
  Backslash: "\\",
  Semicolon: ";",
  Quote: "'",
  Comma: ",",
  Period: ".",
  Slash: "/",
};

const MAC_SYMBOLS: Record<string, string> = { Ctrl: "⌃", Alt: "⌥", Shift: "⇧", Meta: "⌘" };

/** What the key says, unless Shift, Alt or a layout without Latin letters has changed that: then where it lies. */
function keyOf({ key, code, shiftKey, altKey }: KeyboardEvent): string {
  if (/^[a-z]+\d*$/i.test(key) && key !== "Dead") return key.replace(/^Arrow/, "");
  if (/^[!-~]$/.test(key) && !shiftKey && !altKey && !code.startsWith("Digit")) return key;
  return PUNCTUATION[code] ?? code.replace(/^(Key|Digit)/, "");
}

/** Undefined for a modifier by itself, and for keys that are making a character. */
export function chordOf(event: KeyboardEvent): string | undefined {
  if (isComposing(event) || event.getModifierState("AltGraph")) return undefined;
  const held = { Ctrl: event.ctrlKey, Meta: event.metaKey, Alt: event.altKey, Shift: event.shiftKey };
  const modifiers = Object.entries(held).flatMap(([name, isHeld]) => (isHeld ? name : []));
  const chord = parseChord(chordText({ modifiers, key: keyOf(event) }));
  return chord && chordText(chord);
}

export function here(chord: string): string {
  return onPlatform(chord, window.belay.platform);
}

export function isChordFor(id: ActionId, event: KeyboardEvent): boolean {
  return chordOf(event) === here(bindings.get()[id]);
}

export function chordLabel(chord: string): string {
  const label = here(chord).replace("Escape", "Esc");
  return window.belay.platform === "darwin" ? label.replace(/(\w+)\+/g, (_, name) => MAC_SYMBOLS[name] ?? "") : label;
}

export function useChordLabel(id: ActionId): string {
  return chordLabel(useStore(bindings)[id]);
}

/** Makes tooltips such as "Settings (Ctrl+,)". */
export function useHints(): (text: string, id: ActionId) => string {
  const chords = useStore(bindings);
  return (text, id) => (chords[id] ? `${text} (${chordLabel(chords[id])})` : text);
}
