import type { Colour, Span } from "./messages.ts";

/** A changed stretch of a line. With `blanks`, its spaces and tabs are drawn. */
export interface Mark {
  start: number;
  end: number;
  blanks: boolean;
}

export interface Segment {
  start: number;
  text: string;
  colour: Colour;
  mark: Mark | undefined;
}

/** Cuts `text` wherever its colour or mark changes. The pieces always add up to `text`, even if the spans are stale. */
export function segmentsOf(text: string, spans: readonly Span[], marks: readonly Mark[]): Segment[] {
  const cuts = [0, ...spans.map((span) => span.end), ...marks.flatMap((mark) => [mark.start, mark.end])];
  const starts = [...new Set(cuts)].filter((cut) => cut < text.length).sort((a, b) => a - b);
  return starts.map((start, index) => ({
    start,
    text: text.slice(start, starts[index + 1]),
    colour: spans.find((span) => start < span.end)?.colour ?? "plain",
    mark: marks.find((mark) => mark.start <= start && start < mark.end),
  }));
}
