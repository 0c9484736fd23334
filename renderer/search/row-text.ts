import { decodeHTMLStrict } from "entities/decode";
import type { MarkedToken, Token } from "marked";
import { fold, offsetsOf } from "../../main/protocol/matching.ts";
import { textOf, wordsOf } from "../../main/protocol/text.ts";
import { subjectOf } from "../../main/protocol/views/subject.ts";
import type { CallRow, Row } from "../conversation/rows.ts";
import { lex } from "../markdown/lex.ts";

/** Counts a term in what rows show once they are on screen and unfolded. Remembers each row's text between calls. */
export function createCounter(): (row: Row, term: string) => number {
  const known = new Map<string, { source: unknown; folded: string; term?: string; count: number }>();
  return (row, term) => {
    const source = sourceOf(row);
    let text = known.get(row.key);
    if (!text || text.source !== source) text = { source, folded: fold(shownIn(row)), count: 0 };
    known.set(row.key, text);
    if (text.term === term) return text.count;
    text.term = term;
    text.count = 0;
    for (const _offset of offsetsOf(term, text.folded)) text.count++;
    return text.count;
  };
}

/** What changes when the row's text does. */
function sourceOf(row: Row): unknown {
  if (row.kind === "call") return row.result;
  return "text" in row ? row.text : undefined;
}

function shownIn(row: Row): string {
  switch (row.kind) {
    case "user":
      return wordsOf(row.content);
    case "text":
    case "reasoning":
      return rendered(row.text);
    case "aside":
      return rendered(row.entry.type === "compaction" ? row.entry.notes : row.entry.text);
    case "call":
      return shownInCall(row);
    default:
      return "text" in row ? row.text : "";
  }
}

function shownInCall({ result }: CallRow): string {
  if (!result) return "";
  const { view, content, status } = result;
  const subject = view ? subjectOf(view) : "";
  if (view?.kind === "diff" && status === "ok") {
    const lines = view.files.flatMap(({ hunks }) => hunks.flatMap((hunk) => hunk.lines.map((line) => line.slice(1))));
    return [subject, ...lines].join("\n");
  }
  return [subject, view?.kind === "eval" ? view.code : "", textOf(content)].join("\n");
}

function rendered(markdown: string): string {
  const tokens = lex(markdown);
  return tokens ? wordsIn(tokens) : markdown;
}

function wordsIn(tokens: Token[]): string {
  return tokens.map((token) => wordsOfToken(token as MarkedToken)).join("");
}

function wordsOfToken(token: MarkedToken): string {
  if (token.type === "list") return token.items.map((item) => `${wordsIn(item.tokens)}\n`).join("");
  if (token.type === "table")
    return [token.header, ...token.rows]
      .flat()
      .map((cell) => `${wordsIn(cell.tokens)}\n`)
      .join("");
  if ("tokens" in token && token.tokens) return wordsIn(token.tokens);
  if (token.type === "text") return decodeHTMLStrict(token.text);
  return "text" in token ? token.text : "\n";
}
