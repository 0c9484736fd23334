import { HIDDEN } from "../protocol/methods/settings.ts";
import { isObject, mapScalars } from "../protocol/settings/fields.ts";
import { type Settings, settingsRoot } from "../protocol/settings/index.ts";
import { CREDENTIAL_FIELD } from "../system/credential-names.ts";
import { hashOf } from "../system/hash.ts";

/** Anything shorter is a placeholder such as `ollama`, and would match ordinary text. */
const SHORTEST_KEY = 12;

/** Keeps the user's keys out of what tools return. */
export class KeyFilter {
  readonly #keys: string[];

  constructor(settings: Settings, others: string[]) {
    this.#keys = [...writtenKeys(settings), ...others].filter((key) => key.length >= SHORTEST_KEY);
  }

  hide<Data>(data: Data): Data {
    return this.#keys.length > 0 ? (this.#hideIn(data) as Data) : data;
  }

  /** Splits a stream's latest text into what is safe to pass on, and an end that may be the start of a key. */
  hideSoFar(text: string): { safe: string; held: string } {
    const hidden = this.hide(text);
    const cut = Math.min(hidden.length, ...this.#keys.map((key) => startOfUnfinished(hidden, key)));
    return { safe: hidden.slice(0, cut), held: hidden.slice(cut) };
  }

  /** A model that writes back a file as it read it would put the mark in place of the key. */
  refuseMarks(input: unknown): void {
    const text = JSON.stringify(input);
    const mark = this.#keys.map(markFor).find((each) => text.includes(each));
    if (mark)
      throw new Error(`Not run: ${mark} stands for a key that you cannot see. Leave the lines that hold it alone.`);
  }

  #hideIn(data: unknown): unknown {
    if (typeof data === "string")
      return this.#keys.reduce((text, key) => text.replaceAll(key, () => markFor(key)), data);
    if (Array.isArray(data)) return data.map((item) => this.#hideIn(item));
    if (!isObject(data)) return data;
    return Object.fromEntries(Object.entries(data).map(([name, value]) => [name, this.#hideIn(value)]));
  }
}

function startOfUnfinished(text: string, key: string): number {
  const first = key.charAt(0);
  for (let at = text.indexOf(first, text.length - key.length); at !== -1; at = text.indexOf(first, at + 1)) {
    if (key.startsWith(text.slice(at))) return at;
  }
  return text.length;
}

function markFor(key: string): string {
  return `[hidden key ${hashOf(key, 4)}]`;
}

/** Walking the settings would cost more than the rest of a step. */
const keysBySettings = new WeakMap<Settings, string[]>();

/** Of headers and variables, only those whose name says that they are a key. */
function writtenKeys(settings: Settings): string[] {
  const known = keysBySettings.get(settings);
  if (known) return known;
  const keys: string[] = [];
  keysBySettings.set(settings, keys);
  mapScalars(settingsRoot, settings, (value, { secret, path }) => {
    if (!secret || typeof value !== "string" || value.includes("${") || !CREDENTIAL_FIELD.test(path.at(-1) ?? ""))
      return;
    keys.push(value.replace(/^(Bearer|Basic) /i, "").trim());
  });
  return keys;
}

/** An address as the window may see it: without a password, or a key in its query. */
export function hideKeysInAddress(address: string): string {
  return address
    .replace(/(?<=\/\/)[^/@]+(?=@)/, HIDDEN)
    .replace(/([?&]([^=&?]+)=)(?!\$\{)[^&]+/g, (whole, start, name) =>
      CREDENTIAL_FIELD.test(name) ? start + HIDDEN : whole,
    );
}
