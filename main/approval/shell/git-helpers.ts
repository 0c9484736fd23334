import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { stampOf } from "../../system/files.ts";
import { realPath } from "../../system/real-path.ts";
import { isFolder } from "../paths.ts";
import { INERT_GIT_SETTING } from "./tables/readers.ts";

const MAX_CONFIG_BYTES = 256 * 1024;
const MAX_INDEX_BYTES = 64 * 1024 * 1024;
/** The file mode of a submodule, as an index entry stores it. */
const GITLINK = Buffer.from([0, 0, 0xe0, 0]);

const indexes = new Map<string, { stamp: string; hasSubmodules: boolean }>();

/**
 * What could make even `git status` in `folder` run a program of the repository's choosing, if anything.
 * It reads files and never runs git. Every folder above counts too, since git passes over a broken repository.
 */
export async function findGitHelper(folder: string): Promise<string | undefined> {
  const [helper] = configuredGitHelpers(folder);
  // The model reads this, and a setting's value may be a token.
  if (helper) return helper.replace(/ = .*/s, "");
  const found = await Promise.all(gitFoldersAbove(folder).map(({ own }) => hasSubmodules(own).catch(() => true)));
  return found.includes(true) ? "submodules, with settings of their own" : undefined;
}

/** All of that but the submodules. */
export function configuredGitHelpers(folder: string): string[] {
  try {
    const bare = foldersUp(folder).filter(isBareRepository);
    return [...bare.map((path) => `a bare repository at ${path}`), ...gitFoldersAbove(folder).flatMap(helpersOf)];
  } catch {
    return ["settings that Belay cannot read"];
  }
}

function foldersUp(folder: string): string[] {
  return dirname(folder) === folder ? [folder] : [folder, ...foldersUp(dirname(folder))];
}

function isBareRepository(folder: string): boolean {
  const has = (name: string) => existsSync(join(folder, name));
  return has("HEAD") && (has("objects") || has("commondir"));
}

function gitFoldersAbove(folder: string): { top: string; own: string }[] {
  return foldersUp(folder).flatMap((top) => {
    const dotGit = join(top, ".git");
    if (!existsSync(dotGit)) return [];
    return { top, own: isFolder(dotGit) ? dotGit : pointedAt(top, readSmall(dotGit).replace(/^gitdir: /, "")) };
  });
}

function helpersOf({ top, own }: { top: string; own: string }): string[] {
  const common = pointedAt(own, readSmall(join(own, "commondir")) || ".");
  const settings = [join(common, "config"), join(own, "config.worktree")].flatMap((file) =>
    settingsIn(readSmall(file)),
  );
  const hooksPaths = settings.filter(({ key }) => key === "core.hookspath");
  const live = [
    ...settings.filter(({ key }) => !INERT_GIT_SETTING.test(key)),
    ...hooksPaths.filter(({ value }) => !/^[\w./-]+$/.test(value)),
  ];
  const hookFolders = [join(common, "hooks"), ...hooksPaths.map(({ value }) => realPath(top, value))];
  const hooks = hookFolders.map((hooks) => join(hooks, "post-index-change")).filter((hook) => existsSync(hook));
  return [...live.map(({ key, value }) => `the setting ${key} = ${value}`), ...hooks.map((hook) => `the hook ${hook}`)];
}

function pointedAt(base: string, line: string): string {
  const target = realPath(base, line.replace(/[\r\n]+$/, ""));
  if (!isFolder(target)) throw new Error(`${target} is not a folder`);
  return target;
}

/** Empty for a missing file. */
function readSmall(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return "";
  if (!stats.isFile() || stats.size > MAX_CONFIG_BYTES) throw new Error(`${path} is not a small file`);
  return readFileSync(path, "utf8");
}

/** Keys as `section.name`, without subsections. Takes only the plain lines that git itself writes. */
function settingsIn(config: string): { key: string; value: string }[] {
  let section = "";
  return config.split("\n").flatMap((raw) => {
    const line = raw.trim();
    if (/^([#;]|$)/.test(line)) return [];
    const header = /^\[([\w-]+)(?: "[^"\\]*")?\]$/.exec(line);
    section = header?.[1] ?? section;
    if (header) return [];
    const [, name, value = ""] = /^([\w-]+)\s*(?:=(.*))?$/.exec(line) ?? [];
    if (!name || line.endsWith("\\")) throw new Error("Not a plain setting");
    return { key: `${section}.${name}`.toLowerCase(), value: value.trim() };
  });
}

/** Asks the index, since git enters a submodule whether or not `.gitmodules` lists it. */
async function hasSubmodules(gitFolder: string): Promise<boolean> {
  const path = join(gitFolder, "index");
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats) return false;
  const stamp = stampOf(stats);
  const cached = indexes.get(path);
  if (cached?.stamp === stamp) return cached.hasSubmodules;

  const isSplit = readdirSync(gitFolder).some((name) => name.startsWith("sharedindex."));
  if (isSplit || !stats.isFile() || stats.size > MAX_INDEX_BYTES) throw new Error(`${path} is not a plain index`);
  const found = (await readFile(path)).includes(GITLINK);
  indexes.set(path, { stamp, hasSubmodules: found });
  return found;
}
