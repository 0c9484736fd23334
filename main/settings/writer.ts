import { renameSync, rmSync, type Stats, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { isUnchanged, writeFiles } from "../editing/write-files.ts";
import { UsageError } from "../protocol/errors.ts";
import { fieldAt, isObject, valueAt } from "../protocol/settings/fields.ts";
import { settingsRoot } from "../protocol/settings/index.ts";
import { saveAtomically } from "../system/files.ts";
import { realPath } from "../system/real-path.ts";
import type { SettingsFile } from "./file.ts";
import { parseSettings, refuseFatal } from "./parse.ts";
import { pathAsWritten } from "./spelling.ts";
import { decodeSettings } from "./text.ts";
import { setYamlKey } from "./yaml-edit.ts";

/** A key and its new value. Undefined deletes it. */
export type Change = readonly [path: readonly string[], value: unknown];
export type Changes = (written: Record<string, unknown>) => Change[];

const ATTEMPTS = 5;

/** Makes all of the changes or none. The caller holds the lock, which the user's editor knows nothing of. */
export async function saveChanges(file: SettingsFile, changes: Changes): Promise<void> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const before = file.bytes();
    const { text, encode } = decodeSettings(before ?? Buffer.alloc(0));
    let parsed = parseSettings(file.path, text);
    refuseFatal(parsed.problems);
    let edited = text;
    for (const change of changes(parsed.written)) {
      edited = applyChange(edited, parsed.raw, change);
      parsed = parseSettings(file.path, edited);
    }
    if (edited === text) return;
    refuseFatal(parsed.problems);
    if (await replaceIfUnchanged(file.path, before, await encode(edited))) return;
  }
  throw new Error(`Another program keeps changing ${file.path}. Try again.`);
}

function applyChange(text: string, raw: unknown, [path, value]: Change): string {
  const asWritten = pathAsWritten(settingsRoot, raw, path);
  if (value === undefined && valueAt(raw, asWritten) === undefined) return text;
  let depth = path.length;
  // A section that is left empty goes too, unless its mere presence means something, as a server's name does.
  while (value === undefined && depth > 1 && hasOneKey(valueAt(raw, asWritten.slice(0, depth - 1)))) {
    if (!fieldAt(settingsRoot, path.slice(0, depth - 1))?.schema.safeParse(undefined).success) break;
    depth--;
  }
  return setYamlKey(text, asWritten.slice(0, depth), value);
}

function hasOneKey(data: unknown): boolean {
  return isObject(data) && Object.keys(data).length === 1;
}

async function replaceIfUnchanged(link: string, before: Buffer | undefined, after: Buffer): Promise<boolean> {
  const path = realPath(link, link);
  const write = { path, before, after };
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats && (stats.mode & 0o222) === 0) throw new UsageError(`${path} is read-only, so nothing was saved.`);
  if (stats && !survivesRename(path, stats)) {
    if (!isUnchanged(write)) return false;
    await writeFiles([write], join(dirname(link), "writes"));
    return true;
  }
  // By renaming, so that no other process ever reads half of the rules.
  const staged = `${path}.${process.pid}.new`;
  try {
    await saveAtomically(staged, after, stats ? stats.mode & 0o7777 : 0o600);
    if (!isUnchanged(write)) return false;
    renameSync(staged, path);
    return true;
  } finally {
    rmSync(staged, { force: true });
  }
}

/** A rename would part the file from its hard links, its owner or its mount. */
function survivesRename(path: string, { nlink, uid, dev }: Stats): boolean {
  return nlink === 1 && uid === (process.getuid?.() ?? uid) && dev === statSync(dirname(path)).dev;
}
