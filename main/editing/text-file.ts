import { hashOf } from "../system/hash.ts";
import { type Encoding, UTF8 } from "./encoding.ts";

/** One version of a text file: its exact bytes, and where each line lies in them. Lines count from 0. */
export class TextFile {
  /** Line i spans `starts[i]` to `starts[i + 1]`, its ending included. */
  readonly #starts: Uint32Array;
  readonly #separator: "\n" | "\r";
  /** Whether the last line has an ending. An empty file counts as having one. */
  readonly endsInNewline: boolean;
  readonly #crlf: number[];
  #hash: string | undefined;

  constructor(
    readonly bytes: Buffer,
    readonly encoding: Encoding = UTF8,
  ) {
    this.#crlf = [...encoding.encode("\r\n")];
    const afterLineFeeds = this.#offsetsAfter("\n");
    // A lone CR ends a line only in a file with no LF; elsewhere it is content, as it is for git and ripgrep.
    const afterReturns = afterLineFeeds.length === 1 ? this.#offsetsAfter("\r") : [];
    this.#separator = afterReturns.length > 1 ? "\r" : "\n";
    const starts = this.#separator === "\r" ? afterReturns : afterLineFeeds;
    this.endsInNewline = starts.at(-1) === bytes.length;
    if (!this.endsInNewline) starts.push(bytes.length);
    this.#starts = Uint32Array.from(starts);
  }

  get lineCount(): number {
    return this.#starts.length - 1;
  }

  get hash(): string {
    this.#hash ??= hashOf(this.bytes);
    return this.#hash;
  }

  get memoryBytes(): number {
    return this.bytes.length + this.#starts.byteLength;
  }

  /** The bytes of lines `start` up to `end`, with their endings. */
  slice(start: number, end: number): Buffer {
    return this.bytes.subarray(this.#starts[start], this.#starts[end]);
  }

  /** The text of lines `start` up to `end`, without their endings. */
  lines(start = 0, end = this.lineCount): string[] {
    const text = this.encoding.decode(this.slice(start, end));
    const separator = this.#separator === "\n" && text.includes("\r") ? /\r?\n/ : this.#separator;
    return text.split(separator, end - start);
  }

  /** The line's ending. A last line that has none answers with that of the line above. */
  ending(index: number): string {
    const ended = Math.min(index, this.lineCount - (this.endsInNewline ? 1 : 2));
    if (ended < 0 || this.#separator === "\r") return this.#separator;
    const at = (this.#starts[ended + 1] ?? 0) - this.#crlf.length;
    return this.#crlf.every((byte, offset) => this.bytes[at + offset] === byte) ? "\r\n" : "\n";
  }

  /** The start of the text, then the offset after each `character`. */
  #offsetsAfter(character: string): number[] {
    const unit = this.encoding.encode(character);
    const needle = unit.length === 1 ? character.charCodeAt(0) : unit;
    const offsets = [this.encoding.bom.length];
    for (let at = this.bytes.indexOf(needle); at !== -1; at = this.bytes.indexOf(needle, at + 1)) {
      // In UTF-16 the same bytes can straddle two characters.
      if (at % unit.length === 0) offsets.push(at + unit.length);
    }
    return offsets;
  }
}
