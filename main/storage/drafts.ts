import { randomUUID } from "node:crypto";
import { readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import pLimit from "p-limit";
import { codeOf, UsageError } from "../protocol/errors.ts";
import { type Draft, draft } from "../protocol/methods/composer.ts";
import { saveAtomically } from "../system/files.ts";
import { hashOf } from "../system/hash.ts";
import { JsonFile } from "./json-file.ts";

const EMPTY: Draft = { text: "", attachments: [] };

/** Unsent messages and the bytes attached to them. Not in the page's storage, which loses seconds in a crash. */
export class DraftStore {
  readonly #folder: string;
  readonly #unsaved = new Map<string, Draft>();
  readonly #oneAtATime = pLimit(1);

  constructor(home: string) {
    this.#folder = join(home, "drafts");
  }

  get(key: string): Draft {
    return this.#unsaved.get(key) ?? this.#fileOf(key).read();
  }

  /** Of the keystrokes that come during one write, only the last is written. */
  save(key: string, changed: Draft): Promise<void> {
    this.#unsaved.set(key, changed);
    return this.#oneAtATime(async () => {
      if (this.#unsaved.get(key) !== changed) return;
      if (changed.text === "" && changed.attachments.length === 0) await rm(this.#pathOf(key), { force: true });
      else await this.#fileOf(key).update(() => changed);
      if (this.#unsaved.get(key) === changed) this.#unsaved.delete(key);
    });
  }

  async forget(key: string): Promise<void> {
    await Promise.all(this.get(key).attachments.map(({ id }) => this.discard(id)));
    await this.save(key, EMPTY);
  }

  saved(): Promise<void> {
    return this.#oneAtATime(() => {});
  }

  async keep(bytes: Buffer): Promise<string> {
    const id = randomUUID();
    await saveAtomically(join(this.#folder, id), bytes, 0o600);
    return id;
  }

  bytesOf(id: string): Promise<Buffer> {
    return readFile(join(this.#folder, id)).catch((error) => {
      throw codeOf(error) === "ENOENT" ? new UsageError("An attachment is gone. Remove it and add it again.") : error;
    });
  }

  discard(id: string): Promise<void> {
    return rm(join(this.#folder, id), { force: true });
  }

  #pathOf(key: string): string {
    return join(this.#folder, `${hashOf(key, 32)}.json`);
  }

  #fileOf(key: string): JsonFile<Draft> {
    return new JsonFile(this.#pathOf(key), 1, draft, EMPTY);
  }
}
