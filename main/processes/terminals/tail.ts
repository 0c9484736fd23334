/** The last `capacity` bytes of a stream. It starts empty and grows, because most commands print little. */
export class Tail {
  #ring = Buffer.alloc(0);
  /** How many bytes the stream has had. */
  end = 0;

  constructor(private readonly capacity: number) {}

  /** The offset of the oldest byte that is kept. */
  get start(): number {
    return Math.max(0, this.end - this.capacity);
  }

  get allocatedBytes(): number {
    return this.#ring.length;
  }

  push(bytes: Uint8Array): void {
    this.end += bytes.length;
    if (this.#ring.length < Math.min(this.end, this.capacity)) {
      this.#ring = Buffer.concat([this.#ring], Math.min(this.end * 2, this.capacity));
    }
    const kept = bytes.subarray(-this.capacity);
    const position = (this.end - kept.length) % this.capacity;
    const untilWrap = this.capacity - position;
    this.#ring.set(kept.subarray(0, untilWrap), position);
    this.#ring.set(kept.subarray(untilWrap));
  }

  /** The bytes from `offset`, which is not before `start`. They hold until the next push. */
  from(offset: number): Buffer {
    const position = offset % this.capacity;
    const stop = position + this.end - offset;
    if (stop <= this.capacity) return this.#ring.subarray(position, stop);
    return Buffer.concat([this.#ring.subarray(position), this.#ring.subarray(0, stop - this.capacity)]);
  }
}
