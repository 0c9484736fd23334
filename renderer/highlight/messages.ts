import type { Language } from "./languages.ts";

export type Colour =
  "plain" | "comment" | "keyword" | "string" | "constant" | "function" | "type" | "added" | "removed";

/** A run of one colour, from the end of the span before it. */
export interface Span {
  end: number;
  colour: Colour;
}

/** Colours `lines`, which stand at line `from` of a document. The worker remembers the lines above. */
export interface ColourRequest {
  document: number;
  language: Language;
  from: number;
  lines: string[];
}

/** A `ColourRequest` is answered with the spans of each line; `forget` is not answered. */
export type WorkerMessage = ColourRequest | { forget: number };
