import { statSync } from "node:fs";
import { attempt, messageOf } from "../protocol/errors.ts";
import type { Settings } from "../protocol/settings/index.ts";
import { readConfigFile, stampOf } from "../system/files.ts";
import { type ParsedSettings, parseSettings } from "./parse.ts";
import { decodeSettings } from "./text.ts";

const NOTHING = Buffer.alloc(0);

export type UsableSettings = ParsedSettings & { settings: Settings };

/** One config.yml, parsed again only when it has changed. */
export class SettingsFile {
  #last: { bytes: Buffer; parsed: ParsedSettings } | undefined;
  #stamp: string | undefined;
  #lastUsable: UsableSettings | undefined;

  constructor(readonly path: string) {}

  read(): ParsedSettings {
    try {
      const stamp = settledStamp(this.path);
      if (stamp && stamp === this.#stamp && this.#last) return this.#last.parsed;
      const bytes = this.bytes() ?? NOTHING;
      const parsed = this.#last?.bytes.equals(bytes)
        ? this.#last.parsed
        : parseSettings(this.path, decodeSettings(bytes).text);
      this.#stamp = stamp;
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

/** Changes whenever the file does. Undefined while a second save could still get the same timestamp. */
function settledStamp(path: string): string | undefined {
  return attempt(() => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats) return "absent";
    const tickMs = stats.ctimeMs % 10 === 0 ? 2000 : 50;
    return Date.now() - stats.ctimeMs > tickMs ? stampOf(stats) : undefined;
  });
}
