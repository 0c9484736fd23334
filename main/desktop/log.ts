import { appendFile, mkdir, rename, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { printable } from "../protocol/text.ts";

const MAX_FILE_BYTES = 2 ** 20;
const MAX_ENTRY_LENGTH = 4000;
/** Enough is read past the end of an entry to know a key that the cut would halve. */
const MAX_READ_LENGTH = 4 * MAX_ENTRY_LENGTH;
const MOST_QUEUED = 200;

/** What went wrong in the app, for a bug report. A full file takes the place of the one before it. */
export class Log {
  readonly path: string;
  #writing = Promise.resolve();
  #queued = 0;

  constructor(
    home: string,
    private readonly redact: (text: string) => Promise<string>,
  ) {
    this.path = join(home, "logs", "belay.log");
  }

  /** For text that may hold anything. */
  write(text: string): void {
    this.#add(() => this.redact(text.slice(0, MAX_READ_LENGTH)));
  }

  /** For Belay's own words, which need not load the scanner for secrets. */
  note(text: string): void {
    this.#add(async () => text);
  }

  readonly fault = (error: unknown): void => this.write((error instanceof Error && error.stack) || String(error));

  flush(): Promise<void> {
    return this.#writing;
  }

  #add(prepare: () => Promise<string>): void {
    if (this.#queued >= MOST_QUEUED) return;
    this.#queued++;
    const time = new Date().toISOString();
    this.#writing = this.#writing
      .then(async () => this.#append(`${time} ${asEntry(await prepare())}\n`))
      // A log that cannot be written has nowhere to say so.
      .catch(() => {})
      .finally(() => this.#queued--);
  }

  async #append(entry: string): Promise<void> {
    await mkdir(dirname(this.path), { recursive: true, mode: 0o700 });
    const size = (await stat(this.path).catch(() => undefined))?.size ?? 0;
    if (size + Buffer.byteLength(entry) > MAX_FILE_BYTES) await rename(this.path, `${this.path}.1`);
    await appendFile(this.path, entry, { mode: 0o600 });
  }
}

/** Later lines are indented, so that no text can pass for an entry of its own. */
function asEntry(text: string): string {
  return printable(text.slice(0, MAX_ENTRY_LENGTH)).replaceAll("\n", "\n  ");
}
