import { PlainText } from "../../output/plain-text.ts";
import { lastBytes } from "../../output/utf8.ts";
import type { Block } from "../../protocol/views/eval.ts";

const MAX_BLOCKS = 100;
const MAX_DISPLAYED_LENGTH = 256 * 1024;

/** What a cell's card shows, in bounded memory: its displays, and the end of what it printed. */
export class Blocks {
  readonly #blocks: Block[] = [];
  #printed = "";
  #displayedLength = 0;
  readonly #plain = new PlainText((text) => {
    this.#printed += text;
    if (this.#printed.length > 4 * this.printedBytes) this.#printed = this.#printed.slice(-this.printedBytes - 1);
  });

  constructor(private readonly printedBytes: number) {}

  print(text: string): void {
    this.#plain.write(text);
  }

  /** False when the card has no room left for it. There is always room for an image, and for the cell's end. */
  add(block: Block): boolean {
    const length = JSON.stringify(block).length;
    const isFull = this.#blocks.length >= MAX_BLOCKS || this.#displayedLength + length > MAX_DISPLAYED_LENGTH;
    const isVital = block.type === "image" || (block.type === "error" && length < this.printedBytes);
    if (isFull && !isVital) return false;
    this.#plain.flush();
    if (this.#printed) this.#blocks.push({ type: "printed", text: this.#printed });
    this.#printed = "";
    this.#blocks.splice(0, Infinity, ...withPrintedCut([...this.#blocks, block], this.printedBytes));
    this.#displayedLength += length;
    return true;
  }

  list(printedBytes = this.printedBytes): Block[] {
    const text = this.#printed + this.#plain.recent;
    return withPrintedCut(text ? [...this.#blocks, { type: "printed", text }] : this.#blocks, printedBytes);
  }
}

function withPrintedCut(blocks: Block[], allowance: number): Block[] {
  let left = allowance;
  const cut = (block: Block): Block => {
    if (block.type !== "printed") return block;
    const kept = left > 0 ? lastBytes(block.text, left) : "";
    left -= Buffer.byteLength(kept);
    return kept.length === block.text.length ? block : { ...block, text: `…${kept}` };
  };
  return blocks.toReversed().map(cut).reverse();
}
