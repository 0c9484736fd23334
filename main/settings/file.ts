import { readFileSync, statSync } from "node:fs";
import { codeOf, messageOf } from "../protocol/errors.ts";
import type { Settings } from "../protocol/settings/index.ts";
import { type ParsedSettings, parseSettings } from "./parse.ts";
import { decodeSettings } from "./text.ts";

const MAX_BYTES = 1024 * 1024;
const NOTHING = Buffer.alloc(0);

export type UsableSettings = ParsedSettings & { settings: Settings };

/** One config.yml, parsed again only when it has changed. */
export class SettingsFile {
  #last: { bytes: Buffer; parsed: ParsedSettings } | undefined;
  #lastUsable: UsableSettings | undefined;

  constructor(readonly path: string) {}

  read(): ParsedSettings {
    try {
      // The bytes are compared, because two saves can share a size and a timestamp.
      const bytes = this.bytes() ?? NOTHING;
      if (this.#last?.bytes.equals(bytes)) return this.#last.parsed;
      const parsed = parseSettings(this.path, decodeSettings(bytes).text);
      this.#last = { bytes, parsed };
      if (parsed.settings) this.#lastUsable = parsed as UsableSettings;
      return parsed;
    } catch (error) {
      return { written: {}, problems: [{ file: this.path, message: messageOf(error), fatal: true }] };
    }
  }

  /** While the file is broken, what was last read stays in force, so that a typo drops no rule. */
  usable(): UsableSettings | undefined {
    this.read();
    return this.#lastUsable;
  }

  bytes(): Buffer | undefined {
    try {
      const stats = statSync(this.path, { throwIfNoEntry: false });
      if (stats && (!stats.isFile() || stats.size > MAX_BYTES)) throw new Error("it must be a file of at most 1 MiB");
      return stats && readFileSync(this.path);
    } catch (error) {
      if (codeOf(error) === "ENOENT" || codeOf(error) === "ENOTDIR") return undefined;
      throw error;
    }
  }
}
