import { closeSync, writeFileSync } from "node:fs";
import { messageOf } from "../protocol/errors.ts";
import { keepHeapSmall } from "../system/v8-flags.ts";
import type { Artifacts } from "./artifacts.ts";
import { firstBytes } from "./utf8.ts";

const FLOOD_BYTES = 1024 * 1024;

export interface Saved {
  artifact?: string;
  /** Tells the model where the output is, and whether all of it is there. */
  note: string;
}

/** One output on its way into an artifact. A full disk costs the artifact, never the result. */
export class Spill {
  #file: { url: string; fd: number } | undefined;
  #failure: string | undefined;
  #written = 0;
  #capped = false;
  #endFlood: (() => void) | undefined;

  constructor(
    private readonly artifacts: Artifacts,
    private readonly maxBytes: number,
  ) {}

  write(text: string, bytes: number): void {
    if (this.#capped) return;
    if (this.#written > FLOOD_BYTES) this.#endFlood ??= keepHeapSmall();
    const room = this.maxBytes - this.#written;
    this.#capped = bytes > room;
    const kept = this.#capped ? firstBytes(text, room) : text;
    this.#written += this.#capped ? Buffer.byteLength(kept) : bytes;
    this.#append(kept);
  }

  close(totalBytes: number): Saved {
    this.#endFlood?.();
    const share = `only the first ${this.#written} of ${totalBytes} bytes`;
    if (this.#capped) this.#append(`\n[Capped: this file holds ${share}.]\n`);
    if (this.#file) closeSync(this.#file.fd);
    if (!this.#file || this.#failure) return { note: `The full output could not be saved: ${this.#failure}` };
    const artifact = this.#file.url;
    return { artifact, note: this.#capped ? `${artifact} is capped and holds ${share}` : `Full output: ${artifact}` };
  }

  #append(text: string): void {
    if (this.#failure) return;
    try {
      this.#file ??= this.artifacts.create();
      writeFileSync(this.#file.fd, text);
    } catch (error) {
      this.#failure = messageOf(error);
    }
  }
}
