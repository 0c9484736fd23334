import { writeSync } from "node:fs";
import { Writable } from "node:stream";
import { codeOf } from "../../../protocol/errors.ts";
import { NUMBER_DIGITS } from "../framing.ts";
import type { KernelMessage } from "../messages.ts";

const MESSAGES = 4;
const MARKS = 5;
const neverChanged = new Int32Array(new SharedArrayBuffer(4));

export type Send = (message: KernelMessage) => void;

export function sender(mark: string): Send {
  let sent = 0;
  return (message) => {
    const number = String(++sent).padStart(NUMBER_DIGITS, "0");
    writeAll(MESSAGES, Buffer.from(`\n${number}${JSON.stringify(message)}\n`));
    writeAll(MARKS, Buffer.from(mark + number));
  };
}

/** Writes at once: Node's own stream queues a flood in memory, and stays stuck if an interrupt catches it writing. */
export class DirectStream extends Writable {
  constructor(readonly fd: number) {
    super();
  }

  override write(chunk: string | Uint8Array, ...rest: unknown[]): boolean {
    const encoding = rest.find((argument) => typeof argument === "string") as BufferEncoding | undefined;
    writeAll(this.fd, typeof chunk === "string" ? Buffer.from(chunk, encoding) : chunk);
    (rest.find((argument) => typeof argument === "function") as (() => void) | undefined)?.();
    return true;
  }

  override _write(chunk: Uint8Array, _encoding: string, done: () => void): void {
    this.write(chunk, done);
  }
}

function writeAll(fd: number, bytes: Uint8Array): void {
  for (let written = 0; written < bytes.length;) {
    try {
      written += writeSync(fd, bytes, written);
    } catch (error) {
      // A child that shares the pipe can make it non-blocking.
      if (codeOf(error) !== "EAGAIN") throw error;
      Atomics.wait(neverChanged, 0, 0, 1);
    }
  }
}
