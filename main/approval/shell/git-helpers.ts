import { existsSync, readdirSync, readFileSync, statSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { realPath } from "../../storage/real-path.ts";
import { isFolder } from "./scene.ts";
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
  try {
    for (let current = folder; ; current = dirname(current)) {
      const helper = await helperAt(current);
      if (helper || dirname(current) === current) return helper;
    }
  } catch {
    return "settings that Belay cannot read";
  }
}

async function helperAt(folder: string): Promise<string | undefined> {
  const has = (name: string) => existsSync(join(folder, name));
  if (has("HEAD") && (has("objects") || has("commondir"))) return "a bare repository in its folders";
  if (!has(".git")) return undefined;

  const dotGit = join(folder, ".git");
  const own = isFolder(dotGit) ? dotGit : pointedAt(folder, readSmall(dotGit).replace(/^gitdir: /, ""));
  const common = pointedAt(own, readSmall(join(own, "commondir")) || ".");
  const settings = [join(common, "config"), join(own, "config.worktree")].flatMap((file) =>
    settingsIn(readSmall(file)),
  );
  const live = settings.find(({ key }) => !INERT_GIT_SETTING.test(key));
  if (live) return `the setting ${live.key}`;

  const hooksPaths = settings.filter(({ key }) => key === "core.hookspath").map(({ value }) => value);
  if (hooksPaths.some((path) => !/^[\w./-]+$/.test(path))) return "the setting core.hookspath";
  const hookFolders = [join(common, "hooks"), ...hooksPaths.map((path) => realPath(folder, path))];
  if (hookFolders.some((hooks) => existsSync(join(hooks, "post-index-change")))) return "a post-index-change hook";
  return (await hasSubmodules(own)) ? "submodules, with settings of their own" : undefined;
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
  const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
  const cached = indexes.get(path);
  if (cached?.stamp === stamp) return cached.hasSubmodules;

  const isSplit = readdirSync(gitFolder).some((name) => name.startsWith("sharedindex."));
  if (isSplit || !stats.isFile() || stats.size > MAX_INDEX_BYTES) throw new Error(`${path} is not a plain index`);
  const found = (await readFile(path)).includes(GITLINK);
  indexes.set(path, { stamp, hasSubmodules: found });
  return found;
}
