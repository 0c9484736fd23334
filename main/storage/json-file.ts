import { basename, dirname, join } from "node:path";
import * as z from "zod";
import { attempt, messageOf } from "../protocol/errors.ts";
import { readIfPresent, saveAtomically } from "../system/files.ts";
import { withLock } from "../system/lock.ts";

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
    const stored = z.object({ version: z.literal(this.version, "a newer Belay wrote it"), data: this.schema });
    let checked: ReturnType<typeof stored.safeParse>;
    try {
      checked = stored.safeParse(JSON.parse(bytes.toString()));
    } catch {
      // The parser's message quotes the text, which may be a key.
      throw this.#unreadable("it is not valid JSON");
    }
    if (!checked.success) throw this.#unreadable(messageOf(checked.error.issues[0]?.message));
    return checked.data.data;
  }

  update(change: (data: Data) => Data): Promise<void> {
    return withLock(join(dirname(this.path), "locks", basename(this.path)), async () => {
      const stored = { version: this.version, data: change(this.read()) };
      await saveAtomically(this.path, `${JSON.stringify(stored, null, 2)}\n`, 0o600);
    });
  }

  #unreadable(cause: string): Error {
    return new Error(`Cannot read ${this.path}: ${cause}. Mend it or move it away.`);
  }
}

/** For what can be asked for again. One that is damaged counts as empty, so it stops no turn. */
export class ReplaceableJsonFile<Data> extends JsonFile<Data> {
  override read(): Data {
    return attempt(() => super.read()) ?? this.empty;
  }
}
