import { messageOf } from "../protocol/errors.ts";
import type { Settings } from "../protocol/settings/index.ts";
import { readConfigFile } from "../system/files.ts";
import { type ParsedSettings, parseSettings } from "./parse.ts";
import { decodeSettings } from "./text.ts";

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
    return readConfigFile(this.path);
  }
}
