import { existsSync, readdirSync, readFileSync, renameSync, type Stats, statSync, writeFileSync } from "node:fs";
import { mkdir } from "node:fs/promises";
import { dirname } from "node:path";
import { codeOf } from "../protocol/errors.ts";

const MAX_CONFIG_BYTES = 1024 * 1024;

export function readIfPresent(path: string): Buffer | undefined {
  // Looking first is cheaper than the error, for files that are asked for at every step and are mostly absent.
  return unlessMissing(() => statSync(path, { throwIfNoEntry: false }) && readFileSync(path));
}

/** Looks before it opens, since a project could put a pipe or a huge file in a settings file's place. */
export function readConfigFile(path: string): Buffer | undefined {
  const stats = unlessMissing(() => statSync(path, { throwIfNoEntry: false }));
  if (stats && (!stats.isFile() || stats.size > MAX_CONFIG_BYTES))
    throw new Error("it must be a file of at most 1 MiB");
  return stats && unlessMissing(() => readFileSync(path));
}

/** Differs after any change to the file, except a second one within the same tick of its clock. */
export function stampOf({ ino, size, mtimeMs, ctimeMs }: Stats): string {
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

/** None for a folder that does not exist. */
export function namesIn(folder: string): string[] {
  return existsSync(folder) ? readdirSync(folder) : [];
}

export function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** Replaces one of Belay's own files whole or not at all. A symbolic link to it stays a link. */
export async function saveAtomically(path: string, content: string | Buffer, mode?: number): Promise<void> {
  const { default: writeFileAtomic } = await import("write-file-atomic");
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  await writeFileAtomic(path, content, { mode });
}

/** The same for a file that a power cut may lose: it does not wait for the disk. The folder must exist. */
export function replaceFile(path: string, content: string | Uint8Array): void {
  const draft = `${path}.${process.pid}.new`;
  writeFileSync(draft, content, { mode: 0o600 });
  renameSync(draft, path);
}

function unlessMissing<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
    throw error;
  }
}
