import { Lexer, type Token, walkTokens } from "marked";
import { fenced } from "../protocol/text.ts";

/** What begins HTML, or an image that a viewer would fetch. */
const RISKY = /<|!\[/g;
const RISKY_OUTSIDE_CODE = /\\.|(?<!`)(`+)(?!`).+?(?<!`)\1(?!`)|(<|!(?=\[))/gs;
const SCRIPT_LINK = /^(?!https?:|mailto:)[^/?#.]*[:&]/i;

/** One line in which no character is markup. */
export function plainLine(text: string): string {
  return text.replace(/\s+/g, " ").replace(/[\\`*_[\]<>#|~&$]/g, "\\$&");
}

/** Keeps Markdown's formatting, but lets no HTML or image take effect, and no open fence swallow what follows. */
export function harmless(markdown: string): string {
  try {
    const tamed = Lexer.lex(markdown).map(tame).join("").trimEnd();
    if (isHarmless(tamed)) return tamed;
  } catch {
    // Nested too deeply to be read.
  }
  return fenced(markdown, "markdown");
}

function tame(block: Token): string {
  const ending = block.raw.endsWith("\n") ? "\n" : "";
  if (block.type === "code") return fenced(block.text, block.lang ?? "") + ending;
  const risksIn = (tokens: Token[]) => tokens.reduce((sum, { raw }) => sum + (raw.match(RISKY)?.length ?? 0), 0);
  const inside = tokensIn([block]);
  const inFences = risksIn(inside.filter(({ type }) => type === "code"));
  const inSpans = risksIn(inside.filter(({ type }) => type === "codespan"));
  if (risksIn([block]) === inFences + inSpans) return block.raw;
  // Escapes would show in a list's own code blocks.
  if (inFences > 0) return fenced(block.raw, "markdown") + ending;
  return block.raw.replace(RISKY_OUTSIDE_CODE, (match, _ticks, risk) => (risk ? `\\${risk}` : match));
}

function isHarmless(markdown: string): boolean {
  const blocks = Lexer.lex(`${markdown}\n\n# End`);
  const takesEffect = (token: Token) =>
    token.type === "html" || token.type === "image" || ("href" in token && SCRIPT_LINK.test(token.href));
  return blocks.at(-1)?.type === "heading" && !tokensIn(blocks).some(takesEffect);
}

function tokensIn(blocks: Token[]): Token[] {
  const all: Token[] = [];
  walkTokens(blocks, (token) => void all.push(token));
  return all;
}
