import { basename, dirname, join } from "node:path";
import { decodeWhole, detectEncoding } from "../editing/encoding.ts";
import { messageOf, UsageError } from "../protocol/errors.ts";
import { readConfigFile, saveAtomically } from "../system/files.ts";
import { withLock } from "../system/lock.ts";
import { type Config, parseConfig } from "./config.ts";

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
    const saved = readConfigFile(this.path);
    const bytes = saved ?? Buffer.alloc(0);
    const encoding = await detectEncoding(bytes);
    if (!encoding) throw new Error("it is not text. Save it as UTF-8");
    const text = decodeWhole(encoding, bytes);
    const encode = (edited: string) => {
      const body = encoding.encode(edited);
      if (encoding.decode(body) !== edited) throw new Error(`${encoding.name} cannot hold this text. Save it as UTF-8`);
      return Buffer.concat([encoding.bom, body]);
    };
    return { text, encode, exists: saved !== undefined };
  }
}
