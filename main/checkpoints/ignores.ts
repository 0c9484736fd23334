import { homedir } from "node:os";
import { dirname, join, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { repositoryRoot } from "../git/head.ts";
import { isInside } from "../system/real-path.ts";
import { look, readRegular } from "./disk.ts";

/** Ignore files, innermost first. */
export type Rules = readonly { base: string; patterns: Ignore }[];

const MAX_FILE_BYTES = 1024 * 1024;
/** What package managers and interpreters make anew, for folders that have no .gitignore to say so. */
const REPRODUCIBLE =
  "node_modules/\n.venv/\n__pycache__/\n.pytest_cache/\n.mypy_cache/\n.ruff_cache/\n.hg/\n.svn/\n.jj/";
/** Keys, caches and the state of other programs. */
const IN_HOME = "/.*/\n/Library/\n/AppData/";

function rule(folder: string, text: string): Rules[number] {
  const base = folder.endsWith(sep) ? folder : folder + sep;
  return { base, patterns: ignore({ ignoreCase: false, allowRelativePaths: true }).add(text) };
}

export function withIgnoreFile(rules: Rules, folder: string, name = ".gitignore"): Rules {
  const path = join(folder, name);
  const bytes = (look(path)?.size ?? Number.POSITIVE_INFINITY) <= MAX_FILE_BYTES && readRegular(path);
  return bytes ? [rule(folder, new TextDecoder().decode(bytes)), ...rules] : rules;
}

/** What holds at the top of a repository, where the rules from further out end. */
export function rulesAtTop(folder: string): Rules {
  const inHome = isInside(folder, homedir()) ? [rule(homedir(), IN_HOME)] : [];
  return withIgnoreFile([rule(folder, REPRODUCIBLE), ...inHome], folder, ".git/info/exclude");
}

/** What the folders above the project lay down. A project that they ignore whole is free of them. */
export function rulesAbove(project: string): Rules {
  if (project === (repositoryRoot(project) ?? project)) return rulesAtTop(project);
  const rules = withIgnoreFile(rulesAbove(dirname(project)), dirname(project));
  return isIgnored(rules, project, true) ? rulesAtTop(project) : rules;
}

export function isIgnored(rules: Rules, path: string, isFolder: boolean): boolean {
  for (const { base, patterns } of rules) {
    if (!path.startsWith(base)) continue;
    const { ignored, unignored } = patterns.test(path.slice(base.length).replaceAll(sep, "/") + (isFolder ? "/" : ""));
    if (ignored || unignored) return ignored;
  }
  return false;
}
