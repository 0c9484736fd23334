const NOT_ASCII = /[^\0-\x7f]/;
const ACCENTS = /[\u0300-\u036f]/g;
/** Letters that neither lower-casing nor decomposition brings to the form that people type. */
const PLAIN: Record<string, string> = { ß: "ss", ς: "σ", ı: "i", ø: "o", ł: "l", đ: "d", æ: "ae", œ: "oe", "’": "'" };
const SPECIAL = new RegExp(`[${Object.keys(PLAIN).join("")}]`, "g");

export interface Span {
  start: number;
  end: number;
}

/** The form in which texts are compared: without letter case or accents. */
export function fold(text: string): string {
  if (!NOT_ASCII.test(text)) return text.toLowerCase();
  const bare = text.normalize("NFKD").toLowerCase().replace(ACCENTS, "");
  return bare.replace(SPECIAL, (letter) => PLAIN[letter] ?? letter);
}

/** Where one folded text lies in another. */
export function* offsetsOf(term: string, folded: string): Generator<number> {
  if (term === "") return;
  for (let at = folded.indexOf(term); at !== -1; at = folded.indexOf(term, at + term.length)) yield at;
}

/** Where a folded term lies in a text as it was written. */
export function* spansOf(term: string, text: string): Generator<Span> {
  const lengthAt = (at: number) => ((text.codePointAt(at) as number) > 0xffff ? 2 : 1);
  const foldedLengthAt = (at: number) =>
    text.charCodeAt(at) < 0x80 ? 1 : fold(text.slice(at, at + lengthAt(at))).length;
  let position = 0;
  let foldedPosition = 0;
  /** Passes the characters that end at or before a folded offset, and so a letter's loose accents too. */
  const advanceTo = (offset: number) => {
    while (position < text.length && foldedPosition + foldedLengthAt(position) <= offset) {
      foldedPosition += foldedLengthAt(position);
      position += lengthAt(position);
    }
    return position;
  };
  for (const offset of offsetsOf(term, fold(text))) {
    const start = advanceTo(offset);
    const end = advanceTo(offset + term.length);
    // A term can end inside a character that folds to several, as "s" does in "ß".
    yield { start, end: foldedPosition < offset + term.length ? end + lengthAt(end) : end };
  }
}

/** A query as a whole, then its words if it has several. */
export function termsOf(query: string): { phrase: string; words: string[] } {
  const words = fold(query).split(/\s+/).filter(Boolean);
  return { phrase: words.join(" "), words };
}
