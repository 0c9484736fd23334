import MiniSearch from "minisearch";
import { stemmer } from "stemmer";
import type { MemoryItem } from "../../protocol/methods/memory.ts";

const UNSPACED = String.raw`\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const UNSPACED_RUN = new RegExp(`([${UNSPACED}]+)`, "u");
const FILLER = new Set(
  "a an and are as at be by did do does for from how i in is it my of on or our that the this to was we what when where which who why with".split(
    " ",
  ),
);
const MAX_QUERY_LENGTH = 1000;
const LONGEST_FUZZY_TERM = 30;

/** Stemmed words; and for scripts that put no spaces between words, each character and each pair. */
function termsOf(text: string): string[] {
  const folded = text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase();
  return (folded.match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).flatMap((word) =>
    word.split(UNSPACED_RUN).flatMap((run, index) => {
      if (index % 2 === 1) return [...run].flatMap((one, at, all) => (at === 0 ? [one] : [one, all[at - 1] + one]));
      return run === "" || FILLER.has(run) ? [] : [stemmer(run)];
    }),
  );
}

/** BM25 ranking over a list of memories that changes little from one search to the next. */
export class MemoryIndex {
  #source: readonly MemoryItem[] = [];
  #indexed = new Map<string, MemoryItem>();
  readonly #index = new MiniSearch<MemoryItem>({
    fields: ["text", "context"],
    tokenize: termsOf,
    processTerm: (term) => term,
  });

  search(memories: readonly MemoryItem[], query: string): MemoryItem[] {
    if (memories !== this.#source) this.#follow(memories);
    const text = query.slice(0, MAX_QUERY_LENGTH);
    const options = { boost: { context: 0.5 }, prefix: (term: string) => term.length > 3 };
    const exact = this.#index.search(text, options);
    const fuzzy = (term: string) => (term.length > 4 && term.length < LONGEST_FUZZY_TERM ? 0.2 : false);
    const results = exact.length > 0 ? exact : this.#index.search(text, { ...options, fuzzy });
    return results.flatMap(({ id }) => this.#indexed.get(id) ?? []);
  }

  #follow(memories: readonly MemoryItem[]): void {
    const before = this.#indexed;
    const after = new Map(memories.map((memory) => [memory.id, memory]));
    for (const [id, old] of before) if (after.get(id)?.text !== old.text) this.#index.remove(old);
    for (const [id, memory] of after) if (before.get(id)?.text !== memory.text) this.#index.add(memory);
    this.#indexed = after;
    this.#source = memories;
  }
}
