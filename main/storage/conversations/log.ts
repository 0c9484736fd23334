import { randomBytes } from "node:crypto";
import { closeSync, createReadStream, fsync, ftruncateSync, openSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import {
  type Entry,
  entry,
  LOG_VERSION,
  type LogHeader,
  logHeader,
  type NewEntry,
  type Placement,
} from "../../protocol/entries.ts";
import { messageOf } from "../../protocol/errors.ts";
import { parseJson } from "../../system/json.ts";
import { holderOf, tryLock } from "../../system/lock.ts";

export const LOG_FILE = "log.jsonl";
export const BUSY_ELSEWHERE = "Another Belay process is working in this conversation. Wait for it to finish.";

const NEWLINE = 0x0a;
/** So much is read and parsed at a time, so that a long log does not stall the process. */
const SLICE_BYTES = 256 * 1024;

export interface LogContents {
  /** Absent when its line is damaged. */
  header: LogHeader | undefined;
  /** From the root to the entry written last. */
  branch: Entry[];
  /** 1-based. */
  damagedLines: number[];
}

/** One conversation's append-only JSON Lines file. Anyone may read it; only the holder of its lock appends. */
export class ConversationLog {
  readonly #path: string;
  #size = 0;
  #endsInNewline = true;
  #writer: { fd: number; unlock(): void } | undefined;

  constructor(readonly directory: string) {
    this.#path = join(directory, LOG_FILE);
  }

  static create(directory: string, header: Omit<LogHeader, "type" | "version">): void {
    const line = JSON.stringify({ type: "header", version: LOG_VERSION, ...header } satisfies LogHeader);
    writeFileSync(join(directory, LOG_FILE), `${line}\n`, { flag: "wx", mode: 0o600 });
  }

  /** With `leafId`, the branch that ends there. */
  async read(leafId?: string): Promise<LogContents> {
    const { header, entries, damagedLines, size, endsInNewline } = await parseLog(this.#path);
    if (header && header.version > LOG_VERSION) {
      throw new Error("A newer Belay wrote this conversation. Update Belay to open it.");
    }
    const branch = branchTo(entries, leafId);
    this.#size = size;
    this.#endsInNewline = endsInNewline;
    return { header, branch, damagedLines };
  }

  /** Whether another process has appended since this one last read or wrote. */
  isOutdated(): boolean {
    return statSync(this.#path).size !== this.#size;
  }

  lockedBy(): number | undefined {
    return holderOf(join(this.directory, "lock"));
  }

  /** False when another process is writing. */
  lock(): boolean {
    const unlock = tryLock(join(this.directory, "lock"));
    if (!unlock) return false;
    try {
      this.#writer = { fd: openSync(this.#path, "a"), unlock };
    } catch (error) {
      unlock();
      throw error;
    }
    return true;
  }

  /** Lets go at once; the promise settles when what was written is safe from a power cut too. */
  async unlock(): Promise<void> {
    const writer = this.#writer;
    if (!writer) return;
    this.#writer = undefined;
    writer.unlock();
    await promisify(fsync)(writer.fd).finally(() => closeSync(writer.fd));
  }

  /** Synchronous, so that an entry is with the kernel, and survives kill -9, before anything acts on it. */
  append(added: Entry): void {
    if (!this.#writer) throw new Error("The log is not locked");
    const line = Buffer.from(`${this.#endsInNewline ? "" : "\n"}${JSON.stringify(added)}\n`);
    try {
      writeFileSync(this.#writer.fd, line);
    } catch (error) {
      ftruncateSync(this.#writer.fd, this.#size);
      throw new Error(`Cannot save the conversation: ${messageOf(error)}`, { cause: error });
    }
    this.#size += line.length;
    this.#endsInNewline = true;
  }
}

export function placeEntry<Draft extends NewEntry>(draft: Draft, parentId: string | null): Draft & Placement {
  return { id: randomBytes(6).toString("hex"), parentId, at: Date.now(), ...draft };
}

async function parseLog(path: string) {
  const entries: Entry[] = [];
  const damagedLines: number[] = [];
  let header: LogHeader | undefined;
  let number = 0;
  let size = 0;
  let endsInNewline = true;
  for await (const slice of slicesOf(path)) {
    size += slice.length;
    endsInNewline = slice.at(-1) === NEWLINE;
    for (const { start, end } of linesOf(slice)) {
      number++;
      const line = slice.toString("utf8", start, end);
      // A crash can leave a run of NUL bytes, with a whole record after it.
      const hasNul = line.includes("\0");
      const record = (hasNul ? line.slice(line.lastIndexOf("\0") + 1) : line).trim();
      const parsed = (number === 1 ? logHeader : entry).safeParse(parseJson(record)).data;
      if (parsed?.type === "header") header = parsed;
      else if (parsed) entries.push(parsed);
      if (hasNul || (!parsed && record !== "")) damagedLines.push(number);
    }
  }
  return { header, entries, damagedLines, size, endsInNewline };
}

/** The file in pieces, none of them empty, that end where a line does. */
async function* slicesOf(path: string): AsyncGenerator<Buffer> {
  const unfinished: Buffer[] = [];
  for await (const chunk of createReadStream(path, { highWaterMark: SLICE_BYTES }) as AsyncIterable<Buffer>) {
    const end = chunk.lastIndexOf(NEWLINE) + 1;
    if (end > 0) yield Buffer.concat([...unfinished.splice(0), chunk.subarray(0, end)]);
    if (end < chunk.length) unfinished.push(chunk.subarray(end));
  }
  if (unfinished.length > 0) yield Buffer.concat(unfinished);
}

export function* linesOf(bytes: Buffer): Generator<{ start: number; end: number; number: number }> {
  for (let start = 0, number = 1; start < bytes.length; number++) {
    const newline = bytes.indexOf(NEWLINE, start);
    const end = newline === -1 ? bytes.length : newline;
    yield { start, end, number };
    start = end + 1;
  }
}

export function branchTo<Linked extends Pick<Entry, "id" | "parentId">>(entries: Linked[], leafId?: string): Linked[] {
  const positions = new Map(entries.map(({ id }, position) => [id, position]));
  const branch: Linked[] = [];
  let position = leafId === undefined ? entries.length - 1 : positions.get(leafId);
  if (position === undefined) throw new Error("That version is no longer in the log.");
  for (let current = entries[position]; current; current = entries[position]) {
    branch.push(current);
    if (current.parentId === null) break;
    // When the parent's line is damaged, the entry before it is the best link there is.
    position = Math.min(positions.get(current.parentId) ?? position - 1, position - 1);
  }
  return branch.reverse();
}
