import { UsageError } from "../protocol/errors.ts";

/** How a setting refers to an environment variable. */
const VARIABLE = /\$\{(\w+)\}/g;

export function variablesIn(text = ""): string[] {
  return [...text.matchAll(VARIABLE)].map((match) => match[1] ?? "");
}

export function expandVariables(environment: NodeJS.ProcessEnv, text: string, setting: string): string {
  return text.replace(VARIABLE, (_reference, name: string) => {
    const value = environment[name];
    if (!value) throw new UsageError(`${setting} needs the environment variable ${name}, which is not set.`);
    return value;
  });
}
