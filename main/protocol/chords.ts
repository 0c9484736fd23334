import type { Action } from "./actions.ts";

/** Mod is Cmd on macOS and Ctrl elsewhere. */
const MODIFIERS = ["Mod", "Ctrl", "Meta", "Alt", "Shift"];
const NAMED_KEYS = "Enter Escape Tab Space Backspace Delete Insert Home End PageUp PageDown Up Down Left Right".split(
  " ",
);

const SPELLINGS = new Map([
  ...[...MODIFIERS, ...NAMED_KEYS].map((name) => [name.toLowerCase(), name] as const),
  ...Object.entries({ control: "Ctrl", cmd: "Meta", command: "Meta", super: "Meta", option: "Alt" }),
  ...Object.entries({ cmdorctrl: "Mod", return: "Enter", esc: "Escape" }),
]);

export interface Chord {
  modifiers: string[];
  key: string;
}

/** Takes any letter case and any order of modifiers. Undefined for what is not a chord. */
export function parseChord(text: string): Chord | undefined {
  const words = text.split(/\+(?!\s*$)/).map((word) => word.trim());
  const held = words.map((word) => SPELLINGS.get(word.toLowerCase()) ?? word.toUpperCase());
  const key = held.pop() ?? "";
  const isKey = NAMED_KEYS.includes(key) || /^([!-~]|F([1-9]|1\d|2[0-4]))$/.test(key);
  if (!isKey || !held.every((name) => MODIFIERS.includes(name))) return undefined;
  return { modifiers: MODIFIERS.filter((name) => held.includes(name)), key };
}

export function chordText({ modifiers, key }: Chord): string {
  return [...modifiers, key].join("+");
}

/** One spelling for all chords that are the same keys on this platform. Empty for no chord. */
export function onPlatform(text: string, platform: string): string {
  const chord = parseChord(text.replace(/\b(mod|cmdorctrl)\b/gi, platform === "darwin" ? "Meta" : "Ctrl"));
  return chord ? chordText(chord) : "";
}

/** Why an action cannot have this chord. A `local` one is heard by one control only. */
export function chordProblem(text: string, local?: Action["local"]): string | undefined {
  if (text === "") return undefined;
  const chord = parseChord(text);
  if (!chord) return 'Write a chord such as Mod+Shift+K, or "" for none';
  const isFree = chord.modifiers.some((name) => name !== "Shift") || /^F\d/.test(chord.key);
  if (isFree || local === "review" || (local && ["Enter", "Escape", "Up", "Down"].includes(chord.key)))
    return undefined;
  return "That key is needed for typing. Hold Ctrl, Cmd or Alt with it";
}
