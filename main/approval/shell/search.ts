import { existsSync } from "node:fs";
import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { displayPath } from "../../system/real-path.ts";
import { isFolder, judgeRead, tryRealPath } from "../paths.ts";
import { type Arguments, hasOption, valuesOf } from "./options.ts";
import type { Assessment } from "./rules.ts";
import { pathsOf, type Scene } from "./scene.ts";
import type { Word } from "./syntax.ts";
import type { Search } from "./tables/readers.ts";
import { matchesGlob } from "./wildcards.ts";

const MAX_ENTRIES = 20_000;

/** These hold no secrets of the user's in readable form, and would use up the limit. */
const PASSED_OVER = [".git", "node_modules"];

const SOURCE_TYPE = /^(c|cpp|css|go|html|java|js|md|py|ruby|rust|ts)$/;

interface Scope {
  hidden: boolean;
  followsLinks?: boolean;
  /** Globs for the names that are read. Empty for all. */
  included: string[];
  excludedFolders: string[];
}

/** Looks through the folders that a search would read for a secret among them. */
export async function judgeSearch(
  scene: Scene,
  search: Search,
  parsed: Arguments,
  operands: Word[],
  here: Word,
): Promise<Assessment | undefined> {
  // The walk can take long, and in auto its result would change nothing.
  if (scene.policy.mode === "auto") return undefined;
  if ((search.when && !hasOption(parsed, search.when)) || hasOption(parsed, search.exceptWith)) return undefined;
  const named = operands.flatMap((word) => pathsOf(scene, word));
  // An operand that names nothing may be a pattern or an option's value, and then the whole folder is searched.
  const namesFiles =
    operands.length > 0 && operands.every((word) => word.glob || pathsOf(scene, word).every(existsSync));
  const roots = namesFiles ? named : [...named, ...pathsOf(scene, here)];

  if (searchesOnlySource(search, parsed)) return undefined;
  const reason = await findSecret(scene, roots.filter(isFolder), scopeOf(search, parsed));
  return reason ? unnamedSecret(reason, here) : undefined;
}

/** No word of the command names the secret, so no rule can. */
export function unnamedSecret(reason: string, here: Word): Assessment {
  return { level: "guarded", rule: "read-secret", reason, readOnly: true, guarded: [{ ...here, known: false }] };
}

function searchesOnlySource(search: Search, parsed: Arguments): boolean {
  const types = valuesOf(parsed, search.types);
  return types.length > 0 && types.every(({ text }) => SOURCE_TYPE.test(text)) && !hasOption(parsed, search.include);
}

function scopeOf(search: Search, parsed: Arguments): Scope {
  const included = valuesOf(parsed, search.include).map(({ text }) => text);
  // After an exclusion, grep reads every file that no option matches.
  const isSimple =
    included.every((glob) => /^\*\.[\w.]+$/.test(glob)) && !parsed.options.some(({ name }) => name === "--exclude");
  return {
    hidden: !search.hiddenWith || hasOption(parsed, search.hiddenWith),
    followsLinks: search.followsLinks,
    included: isSimple ? included : [],
    excludedFolders: [...PASSED_OVER, ...valuesOf(parsed, search.excludeFolder).map(({ text }) => text)],
  };
}

async function findSecret({ policy }: Scene, roots: string[], scope: Scope): Promise<string | undefined> {
  const folders = [...new Set(roots)];
  let seen = 0;
  for (const folder of folders) {
    const entries = await readdir(folder, { withFileTypes: true }).catch(() => []);
    seen += entries.length;
    if (seen > MAX_ENTRIES) return "Searches more files than Belay can check for secrets.";
    for (const entry of entries.filter(({ name }) => scope.hidden || !name.startsWith("."))) {
      const path = join(folder, entry.name);
      if (entry.isDirectory()) {
        if (!scope.excludedFolders.includes(entry.name)) folders.push(path);
      } else if (scope.included.length === 0 || scope.included.some((glob) => matchesGlob(glob, entry.name))) {
        const real = entry.isSymbolicLink() && scope.followsLinks ? (tryRealPath(folder, entry.name) ?? path) : path;
        if (judgeRead(policy, real).level === "free") continue;
        return `Searches ${displayPath(policy.project, real)} too, which may hold secrets.`;
      }
    }
  }
  return undefined;
}
