import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { attempt } from "../../protocol/errors.ts";
import type { SshHost } from "../../protocol/methods/ssh.ts";
import { type SshHostSettings, sshHostName } from "../../protocol/settings/ssh.ts";
import { expandHome } from "../../system/real-path.ts";

export interface ConfigLine {
  text: string;
  /** In lower case; empty for a comment. */
  keyword: string;
  values: string[];
  /** The files that an Include names. */
  included: ConfigLine[][];
}

/** OpenSSH's own limit. */
const MAX_DEPTH = 16;

export function userConfigPath(home: string): string {
  return join(home, ".ssh", "config");
}

/** The user's config with all that it includes. What cannot be read is empty here: ssh will say what is wrong. */
export function readConfig(home: string, path = userConfigPath(home), parents: string[] = []): ConfigLine[] {
  if (parents.includes(path) || parents.length > MAX_DEPTH) return [];
  return linesOf(path).map((text) => {
    const [, name = "", rest = ""] = /^\s*(\w+)[\s=]+(.*)/.exec(text) ?? [];
    const keyword = name.toLowerCase();
    const values = valuesOf(rest);
    const files = keyword === "include" ? values.flatMap((pattern) => filesMatching(pattern, home)) : [];
    return { text, keyword, values, included: files.map((file) => readConfig(home, file, [...parents, path])) };
  });
}

/** The hosts in Belay's settings, then the config's aliases. A pattern such as `*.lab` names no host. */
export function listHosts(configured: Record<string, SshHostSettings>, config: ConfigLine[]): SshHost[] {
  const aliases = [...new Set(aliasesIn(config))].filter(
    (name) => sshHostName.safeParse(name).success && !Object.hasOwn(configured, name),
  );
  return [
    ...Object.entries(configured).map(([name, settings]) => ({ ...settings, name, source: "settings" as const })),
    ...aliases.map((name) => ({ name, source: "config" as const })),
  ];
}

function aliasesIn(config: ConfigLine[]): string[] {
  return config.flatMap(({ keyword, values, included }) => (keyword === "host" ? values : included.flatMap(aliasesIn)));
}

function linesOf(path: string): string[] {
  return attempt(() => readFileSync(path, "utf8").split(/\r?\n/)) ?? [];
}

function valuesOf(text: string): string[] {
  const words: string[] = text.match(/(?:"[^"]*"|'[^']*'|\\.|[^\s"'])+/g) ?? [];
  const comment = words.findIndex((word) => word.startsWith("#"));
  return words
    .slice(0, comment === -1 ? undefined : comment)
    .map((word) => word.replace(/"([^"]*)"|'([^']*)'|\\([ "'\\])/g, "$1$2$3"));
}

function filesMatching(pattern: string, home: string): string[] {
  const cwd = join(home, ".ssh");
  if (!/[*?[]/.test(pattern)) return [resolve(cwd, expandHome(pattern, home))];
  // Node's own glob does not follow a linked folder that a wildcard matches, as ssh does.
  return globSync(pattern.replace(/^~\//, "../"), { cwd, absolute: true, expandDirectories: false }).sort();
}
