import { statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { detectEncoding } from "../editing/encoding.ts";
import { messageOf, UsageError } from "../protocol/errors.ts";
import { readIfPresent, saveAtomically } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { type Config, parseConfig } from "./config.ts";

const MAX_BYTES = 1024 * 1024;

/** One mcp.json or .mcp.json. */
export class ConfigFile {
  #lastGood: Config = { servers: [], disabledServers: [], problems: [] };

  constructor(readonly path: string) {}

  /** While the file is broken, as in mid-edit, the servers that it last listed stand. */
  async read(): Promise<Config> {
    let problems: string[];
    try {
      this.#lastGood = parseConfig((await this.#load()).text);
      problems = this.#lastGood.problems;
    } catch (error) {
      problems = [messageOf(error)];
    }
    return { ...this.#lastGood, problems: problems.map((problem) => `${this.path}, ${problem}`) };
  }

  /** Keeps the file's encoding and permissions. A file that cannot be understood is never written. */
  update(change: (text: string) => string): Promise<void> {
    return withLock(join(dirname(this.path), "locks", basename(this.path)), async () => {
      try {
        const { text, encode, exists } = await this.#load();
        const edited = change(text);
        parseConfig(edited);
        if (edited !== text) await saveAtomically(this.path, encode(edited), exists ? undefined : 0o600);
      } catch (error) {
        throw error instanceof UsageError ? error : new UsageError(`${this.path}, ${messageOf(error)}`);
      }
    });
  }

  async #load() {
    const stats = statSync(this.path, { throwIfNoEntry: false });
    if (stats && (!stats.isFile() || stats.size > MAX_BYTES)) throw new Error("it must be a file of at most 1 MiB");
    const bytes = readIfPresent(this.path) ?? Buffer.alloc(0);
    const encoding = await detectEncoding(bytes);
    if (!encoding) throw new Error("it is not text. Save it as UTF-8");
    const text = encoding.decode(bytes.subarray(encoding.bom.length));
    const encode = (edited: string) => {
      const body = encoding.encode(edited);
      if (encoding.decode(body) !== edited) throw new Error(`${encoding.name} cannot hold this text. Save it as UTF-8`);
      return Buffer.concat([encoding.bom, body]);
    };
    return { text, encode, exists: stats !== undefined };
  }
}
