import { existsSync, mkdirSync, openSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { codeOf } from "../protocol/errors.ts";
import type { KeyFilter } from "../storage/key-filter.ts";

const SCHEME = "artifact://";

/** Outputs too large for the model, kept beside a conversation's log and numbered from 0. */
export class Artifacts {
  #next: number | undefined;

  constructor(
    private readonly directory: string,
    /** What must be kept out of them. */
    readonly keyFilter?: () => KeyFilter,
  ) {}

  /** Opens a new, empty artifact for writing. The caller closes `fd`. */
  create(): { url: string; fd: number } {
    mkdirSync(this.directory, { recursive: true, mode: 0o700 });
    this.#next ??= readdirSync(this.directory).length;
    for (;;) {
      const id = this.#next++;
      try {
        return { url: `${SCHEME}${id}`, fd: openSync(join(this.directory, `${id}.log`), "wx", 0o600) };
      } catch (error) {
        if (codeOf(error) !== "EEXIST") throw error;
      }
    }
  }

  /** The file behind `artifact://ID`, or undefined when `url` is not of that scheme. */
  resolve(url: string): string | undefined {
    if (!url.startsWith(SCHEME)) return undefined;
    const id = url.slice(SCHEME.length);
    const path = join(this.directory, `${id}.log`);
    if (!/^\d+$/.test(id) || !existsSync(path)) throw new Error(`This conversation has no ${url}.`);
    return path;
  }
}
