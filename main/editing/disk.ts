import { accessSync, constants, readFileSync, type Stats, statSync } from "node:fs";
import { detectEncoding } from "./encoding.ts";
import { TextFile } from "./text-file.ts";

const MAX_EDIT_MIB = 16;
export const MAX_EDIT_BYTES = MAX_EDIT_MIB * 1024 * 1024;
export const TOO_LARGE = `over ${MAX_EDIT_MIB} MiB, too large to edit`;

/** A regular file's status, or undefined when nothing is there. Never opens it: opening a FIFO would hang. */
export function statFile(path: string, name = path): Stats | undefined {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats?.isDirectory()) throw new Error(`${name} is a folder.`);
  if (stats && !stats.isFile()) throw new Error(`${name} is a pipe, socket or device, not a regular file.`);
  return stats;
}

/** The bytes of a file small enough to edit, or undefined when nothing is there. */
export function readBytes(path: string, name = path): Buffer | undefined {
  const stats = statFile(path, name);
  if (stats && stats.size > MAX_EDIT_BYTES) throw new Error(`${name} is ${TOO_LARGE}. Use a command.`);
  return stats && readFileSync(path);
}

export async function decodeFile(bytes: Buffer, name: string): Promise<TextFile> {
  const encoding = await detectEncoding(bytes);
  if (!encoding) throw binaryError(name, bytes.length);
  return new TextFile(bytes, encoding);
}

export function binaryError(name: string, size: number): Error {
  return new Error(`${name} is a binary file (${size} bytes), not text. Use a command.`);
}

export function assertWritable(path: string, name = path): void {
  const stats = statFile(path, name);
  // Root passes every access check, yet a file without a write bit was frozen on purpose.
  if (stats && ((stats.mode & 0o222) === 0 || !mayWrite(path))) {
    throw new Error(`${name} is read-only (mode ${modeOf(stats)}). Ask the user before making it writable.`);
  }
}

function mayWrite(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

export function modeOf(stats: Stats): string {
  return (stats.mode & 0o7777).toString(8).padStart(4, "0");
}
