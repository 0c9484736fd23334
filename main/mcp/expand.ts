import { homedir } from "node:os";
import { UsageError } from "../protocol/errors.ts";
import type { Target } from "./config.ts";

const VARIABLE = /\$\{(?:env:)?([\w:]+?)(?::-([^}]*))?\}/g;

/** Fills in `${NAME}`, `${NAME:-fallback}` and a leading `~`. `onUse` hears of each variable that was read. */
export function expandTarget(
  target: Target,
  project: string,
  environment: Record<string, string>,
  onUse: (name: string, value: string) => void,
): Target {
  const home = environment.HOME ?? homedir();
  const variables = new Map(Object.entries({ ...environment, workspaceFolder: project, userHome: home }));
  const expand = (text: string) =>
    text.replace(VARIABLE, (_, name: string, fallback?: string) => {
      const found = variables.get(name);
      const value = fallback === undefined ? found : found || fallback;
      if (value === undefined) throw new UsageError(`It needs the environment variable ${name}, which is not set.`);
      onUse(name, value);
      return value;
    });
  const expandPath = (text: string) => expand(text).replace(/^~(?=$|[/\\])/, () => home);
  const expandAll = <Values extends object>(values: Values) =>
    Object.fromEntries(
      Object.entries(values).map(([name, value]) => [name, typeof value === "string" ? expand(value) : value]),
    ) as Values;

  if (target.kind !== "stdio") {
    return { ...target, url: expand(target.url), headers: expandAll(target.headers), oauth: expandAll(target.oauth) };
  }
  const { command, args, env, cwd } = target;
  return {
    ...target,
    command: expandPath(command),
    args: args.map(expandPath),
    env: expandAll(env),
    cwd: cwd && expandPath(cwd),
  };
}
