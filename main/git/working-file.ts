import { createHash } from "node:crypto";
import { readFileSync, readlinkSync, type Stats } from "node:fs";
import { look } from "../checkpoints/disk.ts";
import { MAX_EDIT_BYTES } from "../editing/disk.ts";
import { codeOf } from "../protocol/errors.ts";
import { stampOf } from "../system/files.ts";

/** A file, or the target of a symbolic link. */
export interface Content {
  bytes: Buffer;
  link: boolean;
  permissions: number;
}

export interface Summary {
  /** The id that git would give these bytes. For a file that was not read, its status stands in. */
  id: string;
  lines: number;
  binary: boolean;
  link: boolean;
  /** Why it was not read. */
  unread?: string;
}

/** A file this young can change again without its times showing it. */
const SETTLED_MS = 2000;
const MOST_REMEMBERED = 100_000;

const summaries = new Map<string, { stamp: string; summary: Summary }>();

/** Never follows a link, and never opens a pipe. */
export function contentAt(path: string): Content | undefined {
  const stats = look(path);
  if (!stats) return undefined;
  const reason = whyUnreadable(stats);
  if (reason) throw new Error(`${path} is ${reason}.`);
  const link = stats.isSymbolicLink();
  return { bytes: link ? readlinkSync(path, "buffer") : readFileSync(path), link, permissions: stats.mode & 0o7777 };
}

function whyUnreadable(stats: Stats): string | undefined {
  if (!stats.isFile() && !stats.isSymbolicLink()) return "not a regular file";
  return stats.size > MAX_EDIT_BYTES ? `over ${MAX_EDIT_BYTES / 2 ** 20} MiB` : undefined;
}

/** `like` is any id of the repository, whose length tells which hash it uses. */
export function blobId(bytes: Buffer, like: string): string {
  const hash = createHash(like.length === 40 ? "sha1" : "sha256");
  return hash.update(`blob ${bytes.length}\0`).update(bytes).digest("hex");
}

/** Reads a file only when it has changed since it was last asked about. */
export function summaryAt(path: string, like: string): Summary | undefined {
  const stats = look(path);
  if (!stats) return undefined;
  const stamp = stampOf(stats);
  const known = summaries.get(path);
  if (known?.stamp === stamp) return known.summary;
  const unread = whyUnreadable(stats);
  const skipped = (reason: string) => ({ id: stamp, lines: 0, binary: false, link: false, unread: reason });
  try {
    const content = unread ? undefined : contentAt(path);
    const summary = content ? summarize(content, like) : skipped(unread ?? "gone");
    if (summaries.size >= MOST_REMEMBERED) summaries.clear();
    if (Date.now() - stats.ctimeMs > SETTLED_MS) summaries.set(path, { stamp, summary });
    return summary;
  } catch (error) {
    return skipped(`not readable (${codeOf(error)})`);
  }
}

function summarize({ bytes, link }: Content, like: string): Summary {
  const binary = bytes.subarray(0, 8000).includes(0);
  let lines = bytes.length > 0 && bytes.at(-1) !== 10 ? 1 : 0;
  for (let at = bytes.indexOf(10); at !== -1; at = bytes.indexOf(10, at + 1)) lines++;
  return { id: blobId(bytes, like), lines: binary ? 0 : lines, binary, link };
}
