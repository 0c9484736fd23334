import { randomUUID } from "node:crypto";
import { StringDecoder } from "node:string_decoder";
import { Tail } from "./tail.ts";
import { type Emit, Viewer, type Watchable } from "./viewers.ts";

const KEPT_BYTES = 256 * 1024;
/** Nobody can read a flood, so a viewer that fell behind gets only a few screens of it. */
const SKIP_BYTES = 16 * 1024;
const FLUSH_MS = 16;

interface Reader {
  viewer: Viewer;
  offset: number;
  decoder: StringDecoder;
}

interface FeedOwner {
  write(data: string): void;
  onEnd(): void;
}

/** The output of an agent's command on its way to the window. The command never waits: a slow viewer skips ahead. */
export class Feed implements Watchable {
  readonly id = randomUUID();
  /** The size to give the command's PTY. It fits the conversation's column. */
  readonly cols = 100;
  readonly rows = 20;
  readonly #tail = new Tail(KEPT_BYTES);
  readonly #readers = new Map<number, Reader>();
  #owner: FeedOwner | undefined;
  #timer: NodeJS.Timeout | undefined;
  #exitCode: number | undefined;

  constructor(owner: FeedOwner) {
    this.#owner = owner;
  }

  get allocatedBytes(): number {
    return this.#tail.allocatedBytes;
  }

  push(bytes: Uint8Array): void {
    if (!this.#owner) return;
    this.#tail.push(bytes);
    if (this.#readers.size > 0) this.#timer ??= setTimeout(() => this.#flush(), FLUSH_MS);
  }

  end(exitCode: number): void {
    const owner = this.#owner;
    if (!owner) return;
    // Keys typed from now on must not reach whatever the shell runs next.
    this.#owner = undefined;
    this.#exitCode = exitCode;
    clearTimeout(this.#timer);
    for (const reader of this.#readers.values()) {
      this.#catchUp(reader, KEPT_BYTES);
      reader.viewer.send({ type: "exit", exitCode });
    }
    this.#readers.clear();
    owner.onEnd();
  }

  write(data: string): void {
    this.#owner?.write(data);
  }

  watch(emit: Emit) {
    const reader = { viewer: new Viewer(emit), offset: 0, decoder: new StringDecoder() };
    const viewer = reader.viewer.id;
    const screen = this.#restart(reader, KEPT_BYTES);
    if (this.#owner) this.#readers.set(viewer, reader);
    return {
      snapshot: { screen, viewer, cols: this.cols, rows: this.rows, exitCode: this.#exitCode },
      close: () => void this.#readers.delete(viewer),
    };
  }

  acknowledge(viewer: number, characters: number): void {
    this.#readers.get(viewer)?.viewer.backlog.remove(characters);
    this.#timer ??= setTimeout(() => this.#flush(), FLUSH_MS);
  }

  #flush(): void {
    this.#timer = undefined;
    for (const reader of this.#readers.values()) {
      if (!reader.viewer.backlog.full) this.#catchUp(reader, SKIP_BYTES);
    }
  }

  #catchUp(reader: Reader, skipBytes: number): void {
    if (reader.offset < this.#tail.start) {
      reader.viewer.send({ type: "skip", screen: this.#restart(reader, skipBytes) });
    } else if (reader.offset < this.#tail.end) {
      const data = reader.decoder.write(this.#tail.from(reader.offset));
      reader.offset = this.#tail.end;
      reader.viewer.send({ type: "data", data });
    }
  }

  /** Moves the reader to the end, and returns the text of at most the last `bytes`. */
  #restart(reader: Reader, bytes: number): string {
    const start = Math.max(0, this.#tail.end - bytes);
    const recent = this.#tail.from(start);
    // A cut can fall inside a character or an escape sequence; the start of a line does not.
    const firstLine = start === 0 ? 0 : recent.subarray(0, recent.length >> 1).indexOf("\n") + 1;
    reader.offset = this.#tail.end;
    reader.decoder = new StringDecoder();
    return reader.decoder.write(recent.subarray(firstLine));
  }
}
