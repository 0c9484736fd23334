import { randomUUID } from "node:crypto";
import { closeSync, existsSync, fdatasync, mkdirSync, openSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import * as z from "zod";
import { namesIn } from "../system/files.ts";
import { isRunning } from "../system/process-identity.ts";

export interface FileWrite {
  /** A real path. */
  path: string;
  /** What must be there now; undefined for a file that must not exist yet. */
  before: Buffer | undefined;
  after: Buffer;
  /** For a new file. */
  mode?: number;
}

/** A record is this as one line of JSON, then the bytes before and after of each file. */
const recordHead = z.object({
  version: z.literal(1),
  files: z.array(z.object({ path: z.string(), before: z.int().optional(), after: z.int() })),
});

export const flush = promisify(fdatasync);

/** Puts what is about to be written safely on disk, and gives the record's path. */
export async function writeRecord(journal: string, writes: readonly FileWrite[]): Promise<string> {
  if (!existsSync(journal)) mkdirSync(journal, { recursive: true, mode: 0o700 });
  const record = join(journal, `${process.pid}-${randomUUID()}`);
  const files = writes.map(({ path, before, after }) => ({ path, before: before?.length, after: after.length }));
  const fd = openSync(record, "wx", 0o600);
  try {
    writeFileSync(fd, `${JSON.stringify({ version: 1, files })}\n`);
    for (const bytes of writes.flatMap(({ before, after }) => [before ?? "", after])) writeFileSync(fd, bytes);
    await flush(fd);
  } catch (error) {
    rmSync(record, { force: true });
    throw error;
  } finally {
    closeSync(fd);
  }
  return record;
}

/** Records whose process has died. */
export function abandonedRecords(journal: string): string[] {
  return namesIn(journal)
    .filter((name) => /^\d+-[\da-f-]+$/.test(name) && !isRunning(Number.parseInt(name, 10)))
    .map((name) => join(journal, name));
}

/** A record that was cut short holds no writes: none starts before its record is whole. */
export function readRecord(record: string): FileWrite[] {
  const bytes = readFileSync(record);
  let offset = bytes.indexOf("\n") + 1;
  if (offset === 0) return [];
  const take = (length: number) => {
    offset += length;
    return bytes.subarray(offset - length, offset);
  };
  const writes = recordHead.parse(JSON.parse(bytes.toString("utf8", 0, offset))).files.map((file) => ({
    path: file.path,
    before: file.before === undefined ? undefined : take(file.before),
    after: take(file.after),
  }));
  return offset === bytes.length ? writes : [];
}
