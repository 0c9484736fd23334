import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { attempt, messageOf } from "../protocol/errors.ts";
import { readIfPresent, saveAtomically } from "../system/files.ts";
import { parseJson } from "../system/json.ts";
import { withLock } from "../system/lock.ts";

class NewerFormatError extends Error {}

/** A small, versioned, private JSON file that several processes may change. One that is damaged is never replaced. */
export class JsonFile<Data> {
  constructor(
    private readonly path: string,
    private readonly version: number,
    private readonly schema: z.ZodType<Data>,
    protected readonly empty: Data,
  ) {}

  read(): Data {
    const bytes = readIfPresent(this.path);
    if (!bytes) return this.empty;
    // The parser's message is dropped: it quotes the text, which may be a key.
    const written = parseJson(bytes.toString());
    if (written === undefined) throw this.#unreadable("it is not valid JSON");
    if (Number(Object(written).version) > this.version) {
      throw new NewerFormatError(
        `Cannot read ${this.path}: a newer Belay wrote it. Update Belay, or move the file away.`,
      );
    }
    const checked = z.object({ version: z.literal(this.version), data: this.schema }).safeParse(written);
    if (!checked.success) throw this.#unreadable(messageOf(checked.error.issues[0]?.message));
    return checked.data.data;
  }

  update(change: (data: Data) => Data): Promise<void> {
    return withLock(join(dirname(this.path), "locks", basename(this.path)), async () => {
      const stored = { version: this.version, data: change(this.readToChange()) };
      await saveAtomically(this.path, `${JSON.stringify(stored, null, 2)}\n`, 0o600);
    });
  }

  protected readToChange(): Data {
    return this.read();
  }

  #unreadable(cause: string): Error {
    return new Error(`Cannot read ${this.path}: ${cause}. Mend it or move it away.`);
  }
}

/** For what can be asked for again. A damaged or newer one counts as empty and stops no turn. A newer one is kept. */
export class ReplaceableJsonFile<Data> extends JsonFile<Data> {
  override read(): Data {
    return attempt(() => super.read()) ?? this.empty;
  }

  protected override readToChange(): Data {
    try {
      return super.read();
    } catch (error) {
      if (error instanceof NewerFormatError) throw error;
      return this.empty;
    }
  }
}
