import { stripVTControlCharacters } from "node:util";
import type { Secrets } from "./secrets.ts";

const MAX_LENGTH = 64_000;

/** The end of what a server has printed, among Belay's notes on it. Kept in memory only. */
export class ServerLog {
  #text = "";

  constructor(
    private readonly secrets: Secrets,
    private readonly onChange: () => void,
  ) {}

  write(text: string): void {
    this.#text += text;
    if (this.#text.length > 2 * MAX_LENGTH) this.#text = this.secrets.hide(this.#text).slice(-MAX_LENGTH);
    this.onChange();
  }

  note(line: string): void {
    const start = this.#text === "" || this.#text.endsWith("\n") ? "" : "\n";
    this.write(`${start}[${new Date().toTimeString().slice(0, 8)}] ${line}\n`);
  }

  /** Secrets are hidden here, not as text arrives, because one may come in two pieces. */
  read(): string {
    return this.secrets.hide(stripVTControlCharacters(this.#text));
  }
}
