import {
  childField,
  childFields,
  type Field,
  isObject,
  optionsOf,
  valueAt,
  withValueAt,
} from "../protocol/settings/fields.ts";

const BOOLEANS = new Map([
  ...["true", "yes", "on"].map((word) => [word, true] as const),
  ...["false", "no", "off"].map((word) => [word, false] as const),
]);

export const LEGACY_MEMORY_SWITCH = ["memories", "enabled"];
export const MEMORY_BACKEND = ["memory", "backend"];

/**
 * Spells what a person wrote as the schema does: keys and choices in any letter case, `yes` and `off` for booleans,
 * numbers in quotes, text without them. `sourceAt` gives a scalar's own characters, which keeps the zeros of `007`.
 */
export function respell(field: Field, data: unknown, sourceAt: (path: string[]) => string | undefined): unknown {
  if (!isObject(data)) return respellScalar(field, data, sourceAt);
  const respellChild = (name: string, value: unknown) => {
    const child = childField(field, name);
    return child ? respell(child, value, sourceAt) : value;
  };
  if (Array.isArray(data)) return data.map((item, index) => respellChild(String(index), item));
  const names = new Map(knownKeys(field).map((name) => [keyAsWritten(data, name), name]));
  // A key with nothing after it, as when its children are commented out, counts as absent.
  const present = Object.entries(data).filter(([, value]) => value !== null);
  const renamed = present.map(([key, value]) => [names.get(key) ?? key, value] as const);
  return Object.fromEntries(renamed.map(([name, value]) => [name, respellChild(name, value)]));
}

function respellScalar(field: Field, value: unknown, sourceAt: (path: string[]) => string | undefined): unknown {
  const word = String(value).toLowerCase();
  switch (field.inner.type) {
    case "boolean":
      return BOOLEANS.get(word) ?? value;
    case "enum":
      // A YAML 1.1 program reads `off` as false, and writes it back so.
      return optionsOf(field).find((option) => option.toLowerCase() === (value === false ? "off" : word)) ?? value;
    case "number":
      return /^\d+(\.\d+)?$/.test(word) ? Number(word) : value;
    case "string":
      return typeof value === "string" || value === null ? value : (sourceAt(field.path) ?? String(value));
    default:
      return value;
  }
}

function knownKeys(field: Field): readonly string[] {
  return field.inner.type === "object" ? childFields(field).flatMap(({ path }) => path.slice(-1)) : (field.keys ?? []);
}

function keyAsWritten(data: unknown, name: string): string {
  const keys = isObject(data) && !Object.hasOwn(data, name) ? Object.keys(data) : [];
  return keys.find((key) => key.toLowerCase() === name.toLowerCase()) ?? name;
}

/** The path in the letter case of the file. Names that the user chose, such as a provider's, match exactly. */
export function pathAsWritten(field: Field | undefined, data: unknown, [name, ...rest]: readonly string[]): string[] {
  if (name === undefined) return [];
  const key = field && knownKeys(field).includes(name) ? keyAsWritten(data, name) : name;
  return [key, ...pathAsWritten(field && childField(field, name), valueAt(data, [key]), rest)];
}

/** `memories.enabled` picks the memory backend, unless one is set. */
export function withoutLegacyKeys(written: unknown): unknown {
  const enabled = BOOLEANS.get(String(valueAt(written, LEGACY_MEMORY_SWITCH)).toLowerCase());
  if (enabled === undefined) return written;
  const backend = valueAt(written, MEMORY_BACKEND) ?? (enabled ? "local" : "off");
  return withValueAt(withValueAt(written, LEGACY_MEMORY_SWITCH, undefined), MEMORY_BACKEND, backend);
}
