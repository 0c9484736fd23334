import { randomBytes } from "node:crypto";
import { attempt } from "../../protocol/errors.ts";
import { NUMBER_DIGITS } from "./framing.ts";
import { type KernelMessage, kernelMessage } from "./messages.ts";

const MAX_MESSAGE_MIB = 8;
const MAX_MESSAGE_LENGTH = MAX_MESSAGE_MIB * 2 ** 20;
const MARK_START = "\x1e";
const TOO_LARGE = `[A value of more than ${MAX_MESSAGE_MIB} MiB was not shown. Show a part of it, or print it.]\n`;

/**
 * Puts a kernel's two streams back in order. Messages come on a channel of their own, so nothing printed can pass for
 * one. After each, the runner prints the mark and the message's number, which tells where it belongs in the output.
 */
export class Merger {
  readonly mark = MARK_START + randomBytes(12).toString("hex");
  #output = "";
  #line = "";
  #lineLength = 0;
  #newest = 0;
  readonly #waiting: { number: number; message: KernelMessage | undefined }[] = [];

  constructor(private readonly emit: (message: KernelMessage) => void) {}

  /** Whether output is held up by a message that is still on its way. */
  get isBlocked(): boolean {
    return this.#output.length >= this.mark.length + NUMBER_DIGITS;
  }

  takeOutput(chunk: string): void {
    this.#output += chunk;
    this.#advance();
  }

  takeMessages(chunk: string): void {
    for (const [index, piece] of chunk.split("\n").entries()) {
      if (index > 0) this.#endLine();
      this.#lineLength += piece.length;
      if (this.#line.length <= MAX_MESSAGE_LENGTH) this.#line += piece;
    }
    this.#advance();
  }

  /** Gives up what was held back in case it began a mark. */
  end(): void {
    if (!this.#output.startsWith(this.mark)) this.#print(this.#output.length);
  }

  #endLine(): void {
    const number = Number(this.#line.slice(0, NUMBER_DIGITS));
    if (number > this.#newest) {
      const fits = this.#lineLength <= MAX_MESSAGE_LENGTH;
      const message = fits ? parse(this.#line.slice(NUMBER_DIGITS)) : { type: "printed" as const, text: TOO_LARGE };
      this.#waiting.push({ number, message });
      this.#newest = number;
    }
    this.#line = "";
    this.#lineLength = 0;
  }

  #advance(): void {
    const length = this.mark.length + NUMBER_DIGITS;
    for (let at = this.#output.indexOf(this.mark); at !== -1; at = this.#output.indexOf(this.mark)) {
      this.#print(at);
      const number = Number(this.#output.slice(this.mark.length, length));
      if (this.#output.length < length || number > this.#newest) return;
      this.#output = this.#output.slice(length);
      while (this.#waiting[0] && this.#waiting[0].number <= number) {
        const message = this.#waiting.shift()?.message;
        if (message) this.emit(message);
      }
    }
    const start = this.#output.indexOf(MARK_START, this.#output.length - this.mark.length);
    const last = start === -1 ? -1 : this.#output.lastIndexOf(MARK_START);
    this.#print(last !== -1 && this.mark.startsWith(this.#output.slice(last)) ? last : this.#output.length);
  }

  #print(length: number): void {
    const text = this.#output.slice(0, length);
    this.#output = this.#output.slice(length);
    if (text) this.emit({ type: "printed", text });
  }
}

/** Undefined for a message that an interrupt cut short. */
function parse(json: string): KernelMessage | undefined {
  return attempt(() => kernelMessage.parse(JSON.parse(json)));
}
