import { type Range, union } from "./ranges.ts";

export interface Selection {
  path: string;
  /** `end` is infinite for "from here on", which the default limit then bounds. */
  ranges: Range[];
  raw: boolean;
}

const SPAN = /^(\d+)(?:-(\d*)|\+(\d+))?$/;
const EVERYTHING: Range[] = [{ start: 0, end: Number.POSITIVE_INFINITY }];

/** Splits `:40`, `:40-`, `:40-60`, `:40+10`, `:1-5,90-99` and `:raw` off a path, unless a file really has that name. */
export function parseSelection(input: string, exists: (path: string) => boolean): Selection {
  let path = input;
  let ranges: Range[] | undefined;
  let raw = false;
  for (let colon = path.lastIndexOf(":"); colon > 0 && !exists(path); colon = path.lastIndexOf(":")) {
    const selector = path.slice(colon + 1);
    const spans = selector.split(",").map((span) => span.trim());
    if (selector === "raw" && !raw) raw = true;
    else if (!ranges && spans.every((span) => SPAN.test(span))) {
      ranges = union(spans.map((span) => parseSpan(span, spans.length > 1)));
    } else break;
    path = path.slice(0, colon);
  }
  return { path, ranges: ranges ?? EVERYTHING, raw };
}

function parseSpan(span: string, inList: boolean): Range {
  const [, first, last, count] = SPAN.exec(span) ?? [];
  const start = Number(first) - 1;
  let end = inList && last === undefined ? start + 1 : Number.POSITIVE_INFINITY;
  if (last) end = Number(last);
  if (count) end = start + Number(count);
  if (start < 0) throw new Error(`Lines count from 1, so :${span} selects nothing.`);
  if (end <= start) throw new Error(`:${span} selects no lines. Write the first line and then the last, as in :40-60.`);
  return { start, end };
}
