import { useEffect, useState } from "react";
import { colourLines, forgetDocument } from "./client.ts";
import type { Language } from "./languages.ts";
import type { Span } from "./messages.ts";

const MOST_LINES = 10_000;
/** Small enough that one long file does not hold up the other blocks on the page. */
const BATCH_LINES = 200;

let lastDocumentId = 0;

/** Keeps the colours of a growing text up to date, asking only about the lines that changed. */
class Colouring {
  readonly #id = ++lastDocumentId;
  #lines: readonly string[] = [];
  #spans: Span[][] = [];
  #wanted: readonly string[] = [];
  #running: AbortController | undefined;

  constructor(
    readonly language: Language,
    private readonly onSpans: (spans: Span[][]) => void,
  ) {}

  update(lines: readonly string[]): void {
    this.#wanted = lines;
    if (!this.#running) void this.#catchUp();
  }

  close(): void {
    this.#running?.abort();
    forgetDocument(this.#id);
  }

  async #catchUp(): Promise<void> {
    this.#running = new AbortController();
    const { signal } = this.#running;
    for (;;) {
      const from = this.#wanted.findIndex((line, index) => line !== this.#lines[index]);
      if (from < 0 || from >= MOST_LINES) break;
      const lines = this.#wanted.slice(from, from + BATCH_LINES);
      const spans = await colourLines({ document: this.#id, language: this.language, from, lines }, signal);
      // Staying "running" keeps a text that broke the worker from being sent again.
      if (!spans || signal.aborted) return;
      this.#lines = [...this.#lines.slice(0, from), ...lines];
      this.#spans = [...this.#spans.slice(0, from), ...spans];
      this.onSpans(this.#spans);
    }
    this.#running = undefined;
  }
}

const NONE: Span[][] = [];

/** The spans of each line. They arrive later than the text, so they may be missing or a moment old. */
export function useColours(lines: readonly string[], language: Language | undefined): Span[][] {
  const [spans, setSpans] = useState(NONE);
  const [colouring, setColouring] = useState<Colouring>();
  useEffect(() => {
    const created = language && new Colouring(language, setSpans);
    setColouring(created);
    return () => created?.close();
  }, [language]);
  useEffect(() => colouring?.update(lines), [colouring, lines]);
  return language ? spans : NONE;
}
