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
const MOST_CANDIDATES = 1000;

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

class Engine extends MiniSearch<MemoryItem> {
  /** The rarest of the terms, as many as are in `budget` memories together, and one at least. */
  rarest(terms: string[], budget: number): string[] {
    const counted = terms.map((term) => ({ term, count: this._index.get(term)?.get(0)?.size ?? 0 }));
    let total = 0;
    return counted
      .sort((a, b) => a.count - b.count)
      .flatMap(({ term, count }) => {
        const fits = total === 0 || total + count <= budget;
        total += count;
        return fits ? [term] : [];
      });
  }
}

/** BM25 ranking over a list of memories that changes little from one search to the next. */
export class MemoryIndex {
  #source: readonly MemoryItem[] = [];
  #indexed = new Map<string, MemoryItem>();
  readonly #index = new Engine({
    fields: ["text", "context"],
    tokenize: termsOf,
    processTerm: (term) => term,
    searchOptions: {
      tokenize: (terms) => terms.split(" "),
      boost: { context: 0.5 },
      prefix: ({ length }) => length > 3,
    },
  });

  /** Best first. Matches on common words alone are left out, unless they are needed to find `wanted` memories. */
  search(memories: readonly MemoryItem[], query: string, wanted: number): MemoryItem[] {
    if (memories !== this.#source) this.#follow(memories);
    const terms = [...new Set(termsOf(query.slice(0, MAX_QUERY_LENGTH)))];
    if (terms.length === 0) return [];
    const candidates = this.#candidates(terms, wanted);
    const boostDocument = candidates && ((id: string) => Number(candidates.has(id)));
    const exact = this.#index.search(terms.join(" "), { boostDocument });
    const fuzzy = ({ length }: string) => (length > 4 && length < LONGEST_FUZZY_TERM ? 0.2 : false);
    const results = exact.length > 0 ? exact : this.#index.search(terms.join(" "), { fuzzy });
    return results.flatMap(({ id }) => this.#indexed.get(id) ?? []);
  }

  /** Scoring each memory that holds a common word is where the time goes, and such words weigh little. */
  #candidates(terms: string[], wanted: number): Set<string> | undefined {
    const rare = this.#index.rarest(terms, MOST_CANDIDATES);
    if (rare.length === terms.length) return undefined;
    const found = this.#index.search(rare.join(" "));
    return found.length >= wanted ? new Set(found.map(({ id }) => id)) : undefined;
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
