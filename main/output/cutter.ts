import { count } from "../protocol/text.ts";
import type { Elided } from "../protocol/views/command.ts";
import type { KeyFilter } from "../storage/key-filter.ts";
import type { Artifacts } from "./artifacts.ts";
import type { OutputLimits } from "./limits.ts";
import { type Saved, Spill } from "./spill.ts";
import { firstBytes, lastBytes } from "./utf8.ts";

export interface BoundedText {
  text: string;
  /** Present when `text` is not the whole output. */
  elided?: Elided;
}

/** Keeps the head and tail of a stream of text in constant memory, and spills the whole to an artifact. */
export class Cutter {
  /** Everything, until the threshold is passed. */
  #start = "";
  #recent = "";
  #bytes = 0;
  #lineEnds = 0;
  #spill: Spill | undefined;
  #keys: KeyFilter | undefined;
  #held = "";

  constructor(
    private readonly limits: OutputLimits,
    private readonly artifacts: Artifacts,
  ) {}

  /** Keys are hidden first, since a cut through one would leave a part that nothing recognises. */
  write(text: string): void {
    this.#keys ??= this.artifacts.keyFilter?.();
    const { safe, held } = this.#keys?.hideSoFar(this.#held + text) ?? { safe: text, held: "" };
    this.#held = held;
    this.#keep(safe);
  }

  finish(): BoundedText {
    this.#keep(this.#held);
    return this.#spill ? this.#headAndTail(this.#spill.close(this.#bytes)) : this.#whole();
  }

  #keep(text: string): void {
    const bytes = Buffer.byteLength(text);
    this.#bytes += bytes;
    this.#lineEnds += countLineEnds(text);
    this.#recent += text;
    // Trimming copies, so it is done rarely.
    const needed = this.limits.tailBytes + 2;
    if (this.#recent.length > 4 * needed) this.#recent = this.#recent.slice(-needed);

    if (this.#spill) {
      this.#spill.write(text, bytes);
      return;
    }
    this.#start += text;
    if (this.#bytes > this.limits.spillThreshold) this.#spill = this.#spillStart();
  }

  #spillStart(): Spill {
    const spill = new Spill(this.artifacts, this.limits.artifactMaxBytes);
    spill.write(this.#start, this.#bytes);
    return spill;
  }

  #whole(): BoundedText {
    const columns = new ColumnCap(this.limits.maxColumns);
    const text = columns.apply(this.#start);
    if (columns.cutLines === 0) return { text };
    const { artifact, note } = this.#spillStart().close(this.#bytes);
    return {
      text: `${endLine(text)}[${columns.describe()}. ${note}]`,
      elided: { lines: 0, bytes: columns.cutBytes, artifact },
    };
  }

  #headAndTail({ artifact, note }: Saved): BoundedText {
    const head = this.#head();
    const { tail, startsMidLine } = this.#tail();
    const lines = this.#lineEnds - countLineEnds(head) - countLineEnds(tail);
    const bytes = this.#bytes - Buffer.byteLength(head) - Buffer.byteLength(tail);
    const marker = `[… ${count(lines, "line", "lines")} (${count(bytes, "byte", "bytes")}) elided. ${note}]`;

    const columns = new ColumnCap(this.limits.maxColumns);
    const text = `${endLine(columns.apply(head))}${marker}\n${columns.apply(tail, startsMidLine)}`;
    return {
      text: columns.cutLines === 0 ? text : `${endLine(text)}[${columns.describe()}]`,
      elided: { lines, bytes, artifact },
    };
  }

  /** Whole lines, unless that would give up more than half of the allowance. The same goes for the tail. */
  #head(): string {
    const window = firstBytes(this.#start, this.limits.headBytes);
    const end = window.lastIndexOf("\n") + 1;
    return end >= window.length / 2 ? window.slice(0, end) : window;
  }

  #tail(): { tail: string; startsMidLine: boolean } {
    const window = lastBytes(this.#recent, this.limits.tailBytes);
    if (this.#recent.at(-window.length - 1) === "\n") return { tail: window, startsMidLine: false };
    const start = window.indexOf("\n") + 1;
    const startsMidLine = start === 0 || start > window.length / 2;
    return { tail: startsMidLine ? window : window.slice(start), startsMidLine };
  }
}

class ColumnCap {
  cutLines = 0;
  cutBytes = 0;

  constructor(private readonly maxBytes: number) {}

  /** A line whose start is already lost keeps its end instead. */
  apply(text: string, startsMidLine = false): string {
    return text
      .split("\n")
      .map((line, index) => this.#cap(line, startsMidLine && index === 0))
      .join("\n");
  }

  describe(): string {
    return `${count(this.cutLines, "long line", "long lines")} cut to ${this.maxBytes} bytes`;
  }

  #cap(line: string, keepEnd: boolean): string {
    const bytes = Buffer.byteLength(line);
    if (bytes <= this.maxBytes) return line;
    const kept = keepEnd ? lastBytes(line, this.maxBytes) : firstBytes(line, this.maxBytes);
    this.cutLines++;
    this.cutBytes += bytes - Buffer.byteLength(kept);
    return keepEnd ? `…${kept}` : `${kept}…`;
  }
}

/** `text`, ready for another line to follow it. */
export function endLine(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

function countLineEnds(text: string): number {
  let found = 0;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) found++;
  return found;
}
