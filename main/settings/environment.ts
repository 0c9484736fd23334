import { type Field, fieldsBelow, withValueAt } from "../protocol/settings/fields.ts";
import { type Settings, settingsRoot } from "../protocol/settings/index.ts";

export interface Override {
  path: string[];
  variable: string;
  value: unknown;
}

/** A variable that is blank, or whose value the key does not take, overrides nothing. */
export function overridesIn(environment: NodeJS.ProcessEnv): Override[] {
  return fieldsBelow(settingsRoot).flatMap((field) => {
    const { path, variable, schema } = field;
    const text = variable && environment[variable]?.trim();
    const checked = text ? schema.safeParse(fromText(field, text)) : undefined;
    return variable && checked?.success ? [{ path, variable, value: checked.data }] : [];
  });
}

export function withOverrides(settings: Settings, overrides: Override[]): Settings {
  return overrides.reduce((data, { path, value }) => withValueAt(data, path, value) as Settings, settings);
}

function fromText({ inner }: Field, text: string): unknown {
  if (inner.type === "boolean") return /^(true|1|yes|on)$/i.test(text);
  if (inner.type === "number") return Number(text);
  return inner.type === "enum" ? text.toLowerCase() : text;
}
