import { StringDecoder } from "node:string_decoder";
import type { Artifacts } from "./artifacts.ts";
import { type BoundedText, Cutter } from "./cutter.ts";
import type { OutputLimits } from "./limits.ts";
import { PlainText } from "./plain-text.ts";

/** Takes a program's output as it streams, and gives the model clean, bounded text however it was chunked. */
export class OutputSink {
  readonly #decoder = new StringDecoder("utf8");
  readonly #plain = new PlainText((text) => {
    this.#onSettled?.(text);
    this.#cutter.write(text);
  });
  #onSettled: ((text: string) => void) | undefined;
  #cutter: Cutter;

  constructor(
    private readonly limits: OutputLimits,
    private readonly artifacts: Artifacts,
  ) {
    this.#cutter = new Cutter(limits, artifacts);
  }

  write(chunk: string | Uint8Array): void {
    this.#plain.write(this.#decoder.write(chunk));
  }

  /** The last few thousand characters that have not been taken, cleaned. */
  get recent(): string {
    return this.#plain.recent;
  }

  /** Returns a test of whether `wanted` is in the recent output or has come since. It holds until the next `take`. */
  watchFor(wanted: string): () => boolean {
    let found = false;
    let overlap = "";
    this.#onSettled = (text) => {
      found ||= (overlap + text).includes(wanted);
      overlap = (overlap + text).slice(-wanted.length);
    };
    return () => found || (overlap + this.recent).includes(wanted);
  }

  /** What has come since the last `take`. The stream may go on. */
  take(): BoundedText {
    this.#plain.flush();
    this.#onSettled = undefined;
    const result = this.#cutter.finish();
    this.#cutter = new Cutter(this.limits, this.artifacts);
    return result;
  }

  /** Ends the stream. Must be called, since it closes the artifact. */
  finish(): BoundedText {
    this.#plain.write(this.#decoder.end());
    return this.take();
  }
}
