import { Lexer, Tokenizer, type TokensList } from "marked";

/** Several times what the longest real reply takes, and few enough elements for the page to draw. */
const MOST_STEPS = 40_000;
const MOST_MS = 1000;

/** Sees no HTML, so that tags stay text, and gives up on a text that would freeze the window. */
class CarefulTokenizer extends Tokenizer {
  readonly #deadline = performance.now() + MOST_MS;
  #steps = 0;

  override html() {
    return undefined;
  }

  override tag() {
    return undefined;
  }

  /** The lexer tries this first for each block. */
  override space(source: string) {
    this.#spend(1);
    return super.space(source);
  }

  /** The lexer tries this first for each inline token. */
  override escape(source: string) {
    this.#spend(1);
    return super.escape(source);
  }

  /** Short rows are filled up, so a small text can make a vast table. */
  override table(source: string) {
    const [, header, , rows = ""] = this.rules.block.table.exec(source) ?? [];
    if (header) this.#spend(header.split("|").length * rows.split("\n").length);
    return super.table(source);
  }

  #spend(steps: number): void {
    this.#steps += steps;
    if (this.#steps > MOST_STEPS || performance.now() > this.#deadline) throw new RangeError("Too much Markdown");
  }
}

/** Undefined when the text is too intricate, or nested so deeply that the lexer's stack overflows. */
export function lex(text: string): TokensList | undefined {
  try {
    return new Lexer({ gfm: true, breaks: true, tokenizer: new CarefulTokenizer() }).lex(text);
  } catch {
    return undefined;
  }
}
