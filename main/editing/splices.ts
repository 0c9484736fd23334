import { inWorker } from "./background.ts";
import { encoderFor } from "./exact-bytes.ts";
import { type Difference, diffLines, isPlain, trimCommon } from "./line-diff.ts";
import { type Range, shift } from "./ranges.ts";
import type { TextFile } from "./text-file.ts";

export interface Row {
  text: string;
  /** The line of the old file whose bytes this row repeats. */
  copyOf?: number;
  /** Taken from the line replaced, unless given. */
  ending?: string;
}

/** Rows that take the place of a range of lines. */
export interface Splice extends Range {
  rows: Row[];
  /** Set where the splice settles whether the file ends in a newline. Otherwise that stays as it was. */
  endsInNewline?: boolean;
}

/** Above this many lines, a diff goes to the worker. */
const INLINE_DIFF_LINES = 600;

/**
 * Cuts a splice down to the lines that really differ, so that a retyped line keeps its own bytes and ending, and
 * the preview shows no false changes. Each row of the result has its ending.
 */
export async function narrow(file: TextFile, splice: Splice): Promise<Splice[]> {
  const { endsInNewline = file.endsInNewline } = splice;
  const changesLastEnding = endsInNewline !== file.endsInNewline;
  const withEndings = splice.rows.some((row) => row.ending !== undefined);
  const before = file.lines(splice.start, splice.end);
  const oldKeys = withEndings ? before.map((text, index) => text + file.ending(splice.start + index)) : before;
  const newKeys = splice.rows.map(({ text, ending = "" }) => text + ending);
  if (withEndings || changesLastEnding) {
    if (!file.endsInNewline) oldKeys[oldKeys.length - 1] = before.at(-1) + UNENDED;
    if (!endsInNewline) newKeys[newKeys.length - 1] += UNENDED;
  }

  const differences = await diff(oldKeys, newKeys);
  return differences.map(({ old, fresh }, index) => {
    const range = shift(old, splice.start);
    // New lines end like those that they replace, and an insertion like the nearest line of its block.
    const model = (offset: number) =>
      Math.max(0, Math.min(range.start + offset, Math.max(range.start, range.end - 1), splice.end - 1));
    const rows = splice.rows
      .slice(fresh.start, fresh.end)
      .map((row, offset) => ({ ...row, ending: row.ending || file.ending(row.copyOf ?? model(offset)) }));
    return { ...range, rows, ...(changesLastEnding && index === differences.length - 1 && { endsInNewline }) };
  });
}

/** Makes a last line without an ending differ from every other line. */
const UNENDED = "\n\n";

async function diff(before: string[], after: string[]): Promise<Difference[]> {
  const whole = { old: { start: 0, end: before.length }, fresh: { start: 0, end: after.length } };
  const core = trimCommon(before, after, whole);
  const sides = [before.slice(core.old.start, core.old.end), after.slice(core.fresh.start, core.fresh.end)] as const;
  const size = sides[0].length + sides[1].length;
  if (isPlain(core)) return size === 0 ? [] : [core];
  const inner = size <= INLINE_DIFF_LINES ? await diffLines(...sides) : await inWorker("diffLines", ...sides);
  return inner.map(({ old, fresh }) => ({ old: shift(old, core.old.start), fresh: shift(fresh, core.fresh.start) }));
}

/** Rows from text that was split at its newlines. A last empty piece stands for a final newline. */
export function spliceToEnd(file: TextFile, start: number, pieces: Row[]): Splice {
  const endsInNewline = pieces.at(-1)?.text === "";
  return { start, end: file.lineCount, rows: endsInNewline ? pieces.slice(0, -1) : pieces, endsInNewline };
}

/** The file's bytes with narrowed splices applied. Everything outside them is copied, never decoded. */
export function applySplices(file: TextFile, splices: readonly Splice[], name: string): Buffer {
  const { encoding } = file;
  const parts: Buffer[] = [];
  let lastEnding = "";
  const copy = (start: number, end: number) => {
    if (start === end) return;
    lastEnding = file.ending(end - 1);
    parts.push(file.slice(start, end));
    if (end === file.lineCount && !file.endsInNewline) parts.push(encoding.encode(lastEnding));
  };

  let next = 0;
  for (const splice of splices) {
    copy(next, splice.start);
    let encode: ((text: string) => Buffer) | undefined;
    let typed = "";
    const flush = () => {
      if (!typed) return;
      encode ??= encoderFor(file, splice, name);
      parts.push(encode(typed));
      typed = "";
    };
    for (const { text, copyOf, ending = "\n" } of splice.rows) {
      if (copyOf === undefined) {
        typed += text + ending;
        lastEnding = ending;
      } else {
        flush();
        copy(copyOf, copyOf + 1);
      }
    }
    flush();
    next = splice.end;
  }
  copy(next, file.lineCount);

  const bytes = Buffer.concat([encoding.bom, ...parts]);
  const endsInNewline = splices.at(-1)?.endsInNewline ?? file.endsInNewline;
  return endsInNewline ? bytes : bytes.subarray(0, bytes.length - encoding.encode(lastEnding).length);
}
