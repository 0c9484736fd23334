import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { codeOf } from "../protocol/errors.ts";
import { readIfPresent } from "../system/files.ts";
import { hashOf } from "../system/hash.ts";

const BLOCK_BYTES = 4096;

export function onDisk(size: number): number {
  return Math.ceil(size / BLOCK_BYTES) * BLOCK_BYTES;
}

/** The folder of checkpoints. Bytes are filed under their hash, so each version is there once. */
export class Store {
  readonly #folder: string;
  #grownBy = 0;

  constructor(home: string) {
    this.#folder = join(home, "checkpoints", "v1");
  }

  place(part: "blobs" | "projects" | "restores" | "writes" | "leases" | "lock" | "growth", ...names: string[]): string {
    return join(this.#folder, part, ...names);
  }

  put(bytes: Uint8Array): string {
    const hash = hashOf(bytes);
    // The size tells a blob that a power cut left short.
    if (this.sizeOf(hash) === bytes.length) return hash;
    this.replace(this.place("blobs", hash), bytes);
    this.#grownBy += onDisk(bytes.length);
    return hash;
  }

  /** Undefined when the bytes were collected or are damaged. */
  get(hash: string): Buffer | undefined {
    const bytes = readIfPresent(this.place("blobs", hash));
    return bytes && hashOf(bytes) === hash ? bytes : undefined;
  }

  sizeOf(hash: string): number | undefined {
    return statSync(this.place("blobs", hash), { throwIfNoEntry: false })?.size;
  }

  /** Writes one of the store's files whole or not at all. What a crash leaves behind is collected with the blobs. */
  replace(path: string, content: Uint8Array | string, { flush = false } = {}): void {
    const draft = this.place("blobs", `draft-${randomUUID()}`);
    try {
      inFolder(draft, () => writeFileSync(draft, content, { mode: 0o600, flush }));
      inFolder(path, () => renameSync(draft, path));
    } catch (error) {
      rmSync(draft, { force: true });
      throw error;
    }
  }

  /** Adds what was put to the tally that tells when to collect. */
  reportGrowth(): void {
    if (this.#grownBy > 0) appendFileSync(this.place("growth"), `${this.#grownBy}\n`, { mode: 0o600 });
    this.#grownBy = 0;
  }

  demandCollection(): void {
    this.#grownBy = Number.POSITIVE_INFINITY;
    inFolder(this.place("growth"), () => this.reportGrowth());
  }

  growth(): number {
    const lines = readIfPresent(this.place("growth"))?.toString().split("\n") ?? [];
    return lines.reduce((sum, line) => sum + (Number(line) || 0), 0);
  }
}

function inFolder(path: string, write: () => void): void {
  try {
    write();
  } catch (error) {
    if (codeOf(error) !== "ENOENT") throw error;
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    write();
  }
}
