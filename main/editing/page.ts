import { outputLimits } from "../output/limits.ts";
import { firstBytes } from "../output/utf8.ts";
import type { Settings } from "../protocol/settings/index.ts";
import { lineRange } from "./ranges.ts";
import type { Seen } from "./snapshots.ts";

export interface Limits {
  /** Bytes of all lines together. */
  maxBytes: number;
  /** Bytes of one line; infinite for no limit. */
  maxColumns: number;
}

/** Left free for the header and the notes. */
const FRAME_BYTES = 512;

export function limitsOf({ tools }: Settings): Limits {
  const { spillThreshold, maxColumns } = outputLimits(tools);
  return { maxBytes: Math.max(spillThreshold - FRAME_BYTES, Math.ceil(spillThreshold / 2)), maxColumns };
}

export function header(name: string, tag: string): string {
  return `[${name}#${tag}]`;
}

/** The line as it is, or its first `maxBytes` bytes and an ellipsis. */
export function cutLine(text: string, maxBytes: number): string {
  // A UTF-16 unit takes at most three bytes, which spares most lines the count.
  if (text.length * 3 <= maxBytes || Buffer.byteLength(text) <= maxBytes) return text;
  return `${firstBytes(text, maxBytes)}…`;
}

/** The row between lines that are not neighbours. */
export const GAP = "...";
export const UNMARKED = () => "";

/** Lines on their way to the model: keeps them within the limits, and knows exactly which got through. */
export class Page {
  readonly rows: string[] = [];
  readonly seen: Seen = { shown: [], whole: [] };
  /** Lines that were cut short. */
  readonly cut: number[] = [];
  /** The first line that did not fit. */
  stoppedAt: number | undefined;
  #bytes = 0;

  constructor(
    readonly limits: Limits,
    /** What goes before a line's number. Without it, lines have no numbers. */
    private readonly mark?: (index: number) => string,
  ) {}

  /** Takes lines in rising order, and answers false once the page is full. */
  add(index: number, text: string): boolean {
    if (this.stoppedAt !== undefined) return false;
    const { maxBytes, maxColumns } = this.limits;
    const shown = cutLine(text, Math.min(maxColumns, maxBytes));
    const row = this.mark ? `${this.mark(index)}${index + 1}:${shown}` : shown;
    this.#bytes += Buffer.byteLength(row) + 1;
    if (this.#bytes > maxBytes && this.rows.length > 0) {
      this.stoppedAt = index;
      return false;
    }
    if (this.mark && index > (this.seen.shown.at(-1)?.end ?? index)) this.rows.push(GAP);
    this.rows.push(row);
    extend(this.seen.shown, index);
    if (shown === text) extend(this.seen.whole, index);
    else this.cut.push(index);
    return true;
  }
}

function extend(ranges: Seen["shown"], index: number): void {
  const last = ranges.at(-1);
  if (last?.end === index) last.end++;
  else ranges.push(lineRange(index));
}
