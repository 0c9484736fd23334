// biome-ignore-all lint/suspicious/noControlCharactersInRegex: control characters are what this file is about

/** How far back, in characters, a program can still redraw. Older text is final. */
const REDRAWABLE = 8192;

const HAS_CONTROL = /[\x00-\x08\x0b-\x1f\x7f]/;
// Lengths are bounded so that a stray escape in binary output cannot swallow what follows it.
const CONTROL =
  /\x1b(?:\[([0-?]{0,64})[ -/]{0,4}([@-~])?|[\]PX^_][^\x07\x1b\n]{0,4096}|[ -/]{0,4}[0-~]?)|\r(?!\n)()|[\x00-\x08\x0b-\x1f\x7f]/g;
const UNFINISHED_ESCAPE = /^\x1b(?:\[[0-?]{0,64}[ -/]{0,4}|[\]PX^_][^\x07\x1b\n]{0,4096}|[ -/]{0,4})$/;
const CURSOR_COMMANDS = new Set("ABEFGJK");

/** Turns terminal output into what a reader would be left with: no escape codes, and redrawn lines in their last state. */
export class PlainText {
  #unfinishedEscape = "";
  #beforeCursor = "";
  /** Whole lines that the cursor has moved back over, the nearest last. Printing replaces the nearest. */
  #afterCursor: string[] = [];

  constructor(private readonly emit: (text: string) => void) {}

  write(chunk: string): void {
    const text = this.#withWholeEscapes(chunk);
    if (HAS_CONTROL.test(text)) this.#interpret(text);
    else this.#print(text);
  }

  /** The text that a program could still redraw. */
  get recent(): string {
    // Rows that were erased below the last text are empty screen, not empty lines.
    const lowest = this.#afterCursor.findIndex((line) => line !== "");
    const rows = lowest === -1 ? [] : this.#afterCursor.slice(Math.max(0, lowest - 1));
    return this.#beforeCursor + rows.toReversed().join("\n");
  }

  flush(): void {
    this.emit(this.recent);
    this.#beforeCursor = "";
    this.#afterCursor = [];
  }

  #withWholeEscapes(chunk: string): string {
    const text = this.#unfinishedEscape + chunk;
    // Searching forwards is much the faster, and most chunks hold no escape.
    const last = text.includes("\x1b") ? text.slice(text.lastIndexOf("\x1b")) : "";
    this.#unfinishedEscape = UNFINISHED_ESCAPE.test(last) ? last : "";
    return text.slice(0, text.length - this.#unfinishedEscape.length);
  }

  #interpret(text: string): void {
    let printable = "";
    let position = 0;
    for (const match of text.matchAll(CONTROL)) {
      const [control, parameter, command = "", loneReturn] = match;
      printable += text.slice(position, match.index);
      position = match.index + control.length;
      if (loneReturn === undefined && control !== "\b" && !CURSOR_COMMANDS.has(command)) continue;
      this.#print(printable);
      printable = "";
      if (control === "\r") this.#toLineStart();
      else if (control === "\b") this.#backspace();
      else this.#moveOrErase(command, Number(parameter) || 0);
    }
    this.#print(printable + text.slice(position));
  }

  #moveOrErase(command: string, amount: number): void {
    if (command === "A" || command === "F") this.#up(amount || 1);
    if (command === "B" || command === "E") this.#down(amount || 1);
    if (command === "G" && amount <= 1) this.#toLineStart();
    if (command === "J" && amount === 0) this.#afterCursor = [];
    if (command !== "K") return;
    if (amount > 0) this.#toLineStart();
    this.#eraseRestOfLine();
  }

  #print(text: string): void {
    let rest = text;
    while (rest && this.#afterCursor.length > 0) {
      const end = rest.indexOf("\n");
      if (end !== 0) this.#eraseRestOfLine();
      if (end === -1) break;
      this.#append(`${rest.slice(0, end)}${this.#afterCursor.pop()}\n`);
      rest = rest.slice(end + 1);
    }
    this.#append(rest);
  }

  #append(text: string): void {
    this.#beforeCursor += text;
    let settled = this.#beforeCursor.length - REDRAWABLE;
    if (settled <= 0) return;
    if (isLowSurrogate(this.#beforeCursor.charCodeAt(settled))) settled++;
    this.emit(this.#beforeCursor.slice(0, settled));
    this.#beforeCursor = this.#beforeCursor.slice(settled);
  }

  #toLineStart(): void {
    const start = this.#beforeCursor.lastIndexOf("\n") + 1;
    this.#afterCursor.push(this.#beforeCursor.slice(start) + (this.#afterCursor.pop() ?? ""));
    this.#beforeCursor = this.#beforeCursor.slice(0, start);
  }

  #up(lines: number): void {
    this.#toLineStart();
    for (let moved = 0; moved < lines && this.#beforeCursor; moved++) {
      this.#beforeCursor = this.#beforeCursor.slice(0, -1);
      this.#afterCursor.push("");
      this.#toLineStart();
    }
  }

  #down(lines: number): void {
    this.#print("\n".repeat(Math.min(lines, Math.max(0, this.#afterCursor.length - 1))));
  }

  #backspace(): void {
    if (this.#beforeCursor.endsWith("\n")) return;
    const last = this.#beforeCursor.charCodeAt(this.#beforeCursor.length - 1);
    this.#beforeCursor = this.#beforeCursor.slice(0, isLowSurrogate(last) ? -2 : -1);
  }

  #eraseRestOfLine(): void {
    if (this.#afterCursor.length > 0) this.#afterCursor[this.#afterCursor.length - 1] = "";
  }
}

function isLowSurrogate(code: number): boolean {
  return code >= 0xdc00 && code <= 0xdfff;
}
