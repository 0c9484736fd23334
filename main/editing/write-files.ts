import {
  closeSync,
  existsSync,
  ftruncateSync,
  mkdirSync,
  openSync,
  renameSync,
  rmdirSync,
  rmSync,
  writeSync,
} from "node:fs";
import { unlink } from "node:fs/promises";
import { dirname } from "node:path";
import { attempt, messageOf } from "../protocol/errors.ts";
import { realPath } from "../system/real-path.ts";
import { assertWritable, readBytes } from "./disk.ts";
import { abandonedRecords, type FileWrite, flush, readRecord, writeRecord } from "./journal.ts";

let lastRemoval: Promise<void> | undefined;

/**
 * The one way in which the file tools change files: all of them, or none.
 *
 * Files are written in place, because a rename would lose hard links, the owner, ACLs and extended attributes, and
 * would break a bind mount. The journal is what makes that safe: `recoverWrites` undoes what a crash leaves half done.
 */
export async function writeFiles(writes: readonly FileWrite[], journal: string): Promise<void> {
  await lastRemoval;
  const record = await writeRecord(journal, writes).catch((error) => {
    throw new Error(`${messageOf(error)}. Nothing was written.`);
  });
  const opened: Opened[] = [];
  const newFolders: string[] = [];
  try {
    // No await from this check to the last write, so nothing in this process can come between them.
    for (const write of writes) assertUnchanged(write);
    for (const write of writes) {
      const file = { ...write, fd: openFor(write, newFolders) };
      opened.push(file);
      overwrite(file.fd, write.before ?? NOTHING, write.after);
    }
    await Promise.all(opened.map(({ fd }) => flush(fd)));
  } catch (error) {
    undo(opened, newFolders, record, error);
    rmSync(record);
    throw new Error(`${messageOf(error)}. Nothing was written.`);
  } finally {
    for (const { fd } of opened) closeSync(fd);
  }
  // The result need not wait for this: recovery leaves a finished write alone.
  lastRemoval = unlink(record).catch(() => {});
}

type Opened = FileWrite & { fd: number };

const NOTHING = Buffer.alloc(0);

/** Whether the path still leads to the same place, and to the same bytes. */
export function isUnchanged({ path, before }: FileWrite): boolean {
  return attempt(() => realPath(path, path) === path && sameBytes(readBytes(path), before)) ?? false;
}

function sameBytes(one: Buffer | undefined, other: Buffer | undefined): boolean {
  return one && other ? one.equals(other) : one === other;
}

function assertUnchanged(write: FileWrite): void {
  if (!isUnchanged(write)) throw new Error(`${write.path} changed just before the write; read it again`);
  assertWritable(write.path);
}

function openFor({ path, before, mode }: FileWrite, newFolders: string[]): number {
  if (before) return openSync(path, "r+");
  makeFolder(dirname(path), newFolders);
  return openSync(path, "wx", mode);
}

function makeFolder(folder: string, newFolders: string[]): void {
  if (existsSync(folder) || dirname(folder) === folder) return;
  makeFolder(dirname(folder), newFolders);
  mkdirSync(folder);
  newFolders.unshift(folder);
}

function overwrite(fd: number, current: Buffer, wanted: Buffer): void {
  // Growing comes first: a full disk then fails before any old byte is touched.
  writeRange(fd, wanted, current.length, wanted.length);
  const shared = Math.min(current.length, wanted.length);
  let start = 0;
  let end = shared;
  const pageIsSame = (at: number) => current.subarray(at, at + PAGE_BYTES).equals(wanted.subarray(at, at + PAGE_BYTES));
  while (start < end && pageIsSame(start)) start += PAGE_BYTES;
  while (end - PAGE_BYTES > start && pageIsSame(end - PAGE_BYTES)) end -= PAGE_BYTES;
  writeRange(fd, wanted, start, end);
  if (wanted.length < current.length) ftruncateSync(fd, wanted.length);
}

const PAGE_BYTES = 16 * 1024;

function writeRange(fd: number, bytes: Buffer, start: number, end: number): void {
  for (let at = start; at < end;) at += writeSync(fd, bytes, at, end - at, at);
}

function undo(opened: readonly Opened[], newFolders: readonly string[], record: string, cause: unknown): void {
  try {
    for (const write of opened) restore(write);
    for (const folder of newFolders) rmdirSync(folder);
  } catch (error) {
    throw new Error(
      `${messageOf(cause)}. Undoing the write failed too (${messageOf(error)}), so files may be half changed. ` +
        `Their old content is in ${record}, and Belay restores it when it next starts.`,
    );
  }
}

function restore({ path, before }: FileWrite): void {
  const current = readBytes(path);
  if (!current) return;
  if (!before) {
    rmSync(path);
    return;
  }
  const fd = openSync(path, "r+");
  try {
    overwrite(fd, current, before);
  } finally {
    closeSync(fd);
  }
}

/** Undoes the writes that a crash interrupted, and says what it did. */
export function recoverWrites(journal: string): string[] {
  return abandonedRecords(journal).flatMap((record) => {
    try {
      return recover(record);
    } catch (error) {
      return `An interrupted edit could not be undone (${messageOf(error)}). The old content is in ${record}.`;
    }
  });
}

function recover(record: string): string[] {
  const files = readRecord(record).map((write) => ({ ...write, current: readBytes(write.path) }));
  const touched = files.filter(({ current, before }) => !sameBytes(current, before));
  if (touched.length === 0 || files.every(({ current, after }) => sameBytes(current, after))) {
    rmSync(record);
    return [];
  }
  const paths = touched.map(({ path }) => path).join(", ");
  if (!touched.every((file) => file.current && isPartWritten(file, file.current))) {
    renameSync(record, `${record}.kept`);
    return [
      `An edit of ${paths} was interrupted, and later changes keep it from being undone. The old content is in ${record}.kept.`,
    ];
  }
  for (const write of touched) restore(write);
  rmSync(record);
  return [`An edit was interrupted by a crash and has been undone: ${paths}.`];
}

/** Whether the write alone explains these bytes. Anything else is the user's later work. */
function isPartWritten({ before = NOTHING, after }: FileWrite, current: Buffer): boolean {
  if (current.length < Math.min(before.length, after.length)) return false;
  // After a power cut, space that a file had gained can read as zeros.
  return current.every((byte, at) => byte === before[at] || byte === after[at] || (byte === 0 && at >= before.length));
}
