import { describeRange, type Range } from "./ranges.ts";

/** Literal text, or a copy of lines of the tagged view. */
type PatchRow = string | Range;

export interface PatchBlock {
  at: Range | "BOF" | "EOF";
  rows: PatchRow[];
  /** Such as `Patch line 3 ("4-6:")`, to open a message with. */
  label: string;
}

export interface Section {
  path: string;
  tag?: string;
  blocks: PatchBlock[];
}

export interface Patch {
  sections: Section[];
  warnings: string[];
}

interface SourceLine {
  number: number;
  text: string;
}

/** A block before its rows have been read. */
interface Draft {
  head: SourceLine;
  body: SourceLine[];
}

const HEADER = /^\[(.+?)(?:#(\w+))?\]\s*$/;
const BLOCK = /^(?:(\d+)(?:-(\d+))?|(BOF|EOF)):(.*)$/s;
const REPEAT = /^\^(\d+)(?:-(\d+))?\s*$/;
const FOREIGN = /^(@@|\*\*\* |diff --git |--- )/;

/** Reads a patch, or throws with the line at fault and its mend. Touches no file. */
export function parsePatch(input: string): Patch {
  const warnings: string[] = [];
  const sections = splitSections(unwrap(input)).map(({ head, drafts }): Section => {
    const [, path = "", tag] = HEADER.exec(head.text) ?? [];
    if (drafts.length === 0) throw fault(head, 'no block follows this header. If it is content, put "+" before it.');
    const blocks = readBlocks(drafts, warnings);
    if (!tag && blocks.some(usesLineNumbers)) {
      throw fault(head, `line numbers need a tag. Read ${path} and copy its [PATH#TAG] header.`);
    }
    return { path, tag: tag?.toUpperCase(), blocks };
  });
  if (sections.length === 0) throw new Error("The patch is empty. Start with a [PATH#TAG] header.");
  return { sections, warnings };
}

/** Every range of the tagged view that a block depends on. */
export function anchorsOf({ at, rows }: PatchBlock): Range[] {
  return [at, ...rows].filter((part) => typeof part !== "string");
}

function usesLineNumbers(block: PatchBlock): boolean {
  return anchorsOf(block).length > 0;
}

function unwrap(input: string): SourceLine[] {
  const all = input.split(/\r?\n/).map((text, index) => ({ number: index + 1, text }));
  const lines = withoutTrailingBlanks(all.slice(all.findIndex(({ text }) => text.trim())));
  if (lines[0]?.text.trim() === "*** Begin Patch") lines.shift();
  if (lines.at(-1)?.text.trim() === "*** End Patch") lines.pop();
  return lines;
}

function withoutTrailingBlanks(lines: SourceLine[]): SourceLine[] {
  return lines.slice(0, lines.findLastIndex(({ text }) => text.trim()) + 1);
}

function splitSections(lines: SourceLine[]) {
  const sections: { head: SourceLine; drafts: Draft[] }[] = [];
  for (const line of lines) {
    const drafts = sections.at(-1)?.drafts;
    const body = drafts?.at(-1)?.body;
    if (FOREIGN.test(line.text)) {
      throw fault(line, 'this is another patch format. Write [PATH#TAG], a range such as "4-6:", then "+" rows.');
    }
    if (HEADER.test(line.text)) sections.push({ head: line, drafts: [] });
    else if (drafts && BLOCK.test(line.text)) drafts.push({ head: line, body: [] });
    else if (body) body.push(line);
    else if (!line.text.trim()) continue;
    else if (drafts) throw fault(line, 'expected a block: "A-B:", "A:", "A-B:-", "BOF:" or "EOF:".');
    else throw fault(line, "a patch starts with a [PATH#TAG] header, as read and search print it.");
  }
  return sections;
}

type ReadBlock = PatchBlock & { shape: "rows" | "bare" | "rowless" };

function readBlocks(drafts: Draft[], warnings: string[]): PatchBlock[] {
  const all = drafts.map((draft) => readBlock(draft, warnings));
  const blocks = all.filter((block, index) => {
    if (block.shape !== "rowless") return true;
    if (all[index - 1]?.shape === "bare") {
      throw new Error(`${block.label}: this could be a block or more text. Start every row of text with "+".`);
    }
    const concrete = [all[index - 1], all[index + 1]].find(
      (other) => other?.shape !== "rowless" && overlap(block, other),
    );
    if (concrete) warnings.push(`${block.label} has no rows and overlaps its neighbour, so it was ignored.`);
    return !concrete;
  });
  const blanked = blocks.filter(({ shape, at }) => shape === "rowless" && typeof at !== "string");
  for (const { label, at } of blanked.length > 1 ? blanked.slice(0, 1) : []) {
    warnings.push(
      `${label} and others without rows left empty lines, from ${describeRange(at as Range)} on. To delete, write "A-B:-".`,
    );
  }
  return blocks.map(({ at, rows, label }) => ({ at, rows, label }));
}

function overlap({ at: one }: PatchBlock, block: PatchBlock | undefined): boolean {
  const other = block?.at;
  if (typeof one === "string" || typeof other !== "object") return one === other;
  return one.start < other.end && other.start < one.end;
}

function readBlock({ head, body }: Draft, warnings: string[]): ReadBlock {
  const [, first, last, edge, rest = ""] = BLOCK.exec(head.text) ?? [];
  const at = edge === "BOF" || edge === "EOF" ? edge : readRange(head, first, last);
  const label = labelOf(head);
  const lines = withoutTrailingBlanks(body);
  const suffix = rest.trim();
  if (suffix !== "" && suffix !== "-") {
    throw fault(head, 'nothing but "-" may follow the colon. Put the text on the next row, after "+".');
  }
  const loneDash = suffix === "" && lines.length === 1 && lines[0]?.text.trimEnd() === "-";
  if (suffix === "-" || loneDash) {
    if (edge) throw fault(head, `${edge} has no lines to delete. Name them, as in "4-6:-".`);
    if (!loneDash && lines[0])
      throw fault(lines[0], 'a delete takes no rows. To replace, drop the "-" after the colon.');
    if (loneDash) warnings.push(`${label}: the lone "-" row was read as a delete. Write "A-B:-".`);
    return { at, label, rows: [], shape: "rows" };
  }
  if (lines.length === 0) return { at, label, rows: [""], shape: "rowless" };
  if (lines.some(({ text }) => /^[-+^]/.test(text))) return { at, label, rows: lines.map(readRow), shape: "rows" };
  warnings.push(`${label}: its rows lack "+" and were taken as literal text. Start each with "+".`);
  return { at, label, rows: lines.map(({ text }) => text), shape: "bare" };
}

function readRow(line: SourceLine): PatchRow {
  if (line.text.startsWith("+")) return line.text.slice(1);
  const repeat = REPEAT.exec(line.text);
  if (repeat) return readRange(line, repeat[1], repeat[2]);
  if (line.text.startsWith("-")) {
    throw fault(
      line,
      'there are no "-" rows: the range already says what goes. For text that starts with "-", write "+-".',
    );
  }
  throw fault(line, 'each row here must be "+TEXT" ("+" alone for an empty line) or "^A-B".');
}

function readRange(line: SourceLine, first: string | undefined, last = first): Range {
  const range = { start: Number(first) - 1, end: Number(last) };
  if (range.start < 0) throw fault(line, 'lines count from 1. To insert at the top, use "BOF:".');
  if (range.end <= range.start) throw fault(line, `the range runs backwards. Write ${last}-${first}.`);
  return range;
}

function labelOf({ number, text }: SourceLine): string {
  return `Patch line ${number} (${JSON.stringify(text.slice(0, 60).toWellFormed())})`;
}

function fault(line: SourceLine, problem: string): Error {
  return new Error(`${labelOf(line)}: ${problem}`);
}
