import type { Token } from "marked";
import { lex } from "./lex.ts";

/** Beyond this, the rest is plain text. */
const MOST_CHARACTERS = 300_000;

export interface Parsed {
  blocks: Token[];
  /** The start of the text, which nothing appended can change the meaning of. */
  settledText: string;
  settledBlocks: Token[];
  /** A text that the lexer gave up on. More of the same is not tried again. */
  refusedText?: string;
}

export const NOTHING_PARSED: Parsed = { blocks: [], settledText: "", settledBlocks: [] };

/** Lexes `source`. Where it extends what `previous` read, the settled blocks are reused as the same objects. */
export function parse(source: string, previous = NOTHING_PARSED): Parsed {
  const text = source.slice(0, MOST_CHARACTERS).replace(/\r\n?/g, "\n");
  const { settledText, settledBlocks } = text.startsWith(previous.settledText) ? previous : NOTHING_PARSED;
  const tokens =
    previous.refusedText && text.startsWith(previous.refusedText) ? undefined : lex(text.slice(settledText.length));
  const overflow = source.slice(MOST_CHARACTERS);
  if (!tokens) {
    const blocks = [...settledBlocks, plain(text.slice(settledText.length) + overflow)];
    return { blocks, settledText, settledBlocks, refusedText: text };
  }
  const definesLinks = Object.keys(tokens.links).length > 0;
  // A link definition reaches back into earlier blocks, so nothing is settled in a text that has one.
  if (definesLinks && settledText) return parse(source);

  const blocks = [...settledBlocks, ...visible(tokens), ...(overflow ? [plain(overflow)] : [])];
  const firstOpen = definesLinks ? 0 : firstOpenBlock(tokens);
  const openText = rawOf(tokens.slice(firstOpen));
  if (firstOpen === 0 || !text.endsWith(`\n\n${openText}`)) return { blocks, settledText, settledBlocks };
  return {
    blocks,
    settledText: text.slice(0, text.length - openText.length),
    settledBlocks: [...settledBlocks, ...visible(tokens.slice(0, firstOpen))],
  };
}

/** The last block can still join the one before it, as when "2" becomes "2." under a list. So two stay open. */
function firstOpenBlock(tokens: Token[]): number {
  const starts = tokens.flatMap((_, index) => (tokens[index - 1]?.type === "space" ? [index] : []));
  return starts.at(-2) ?? 0;
}

function visible(tokens: Token[]): Token[] {
  return tokens.filter((token) => token.type !== "space" && token.type !== "def");
}

function rawOf(tokens: Token[]): string {
  return tokens.map((token) => token.raw).join("");
}

function plain(text: string): Token {
  return { type: "code", raw: text, text };
}
