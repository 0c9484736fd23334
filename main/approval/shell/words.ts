import type { Node } from "web-tree-sitter";
import { AMBIGUOUS, type Step, Unreadable, type Word } from "./syntax.ts";

/** What decoding a word needs from the walk over its line. */
export interface WordContext {
  source: string;
  steps: Step[];
  /** What the line has assigned so far. */
  values: Map<string, string>;
  visitChildren(node: Node): void;
}

/** `mask` is `text` with all quoted characters blanked, so that it shows which ones the shell acts on. */
interface Piece {
  text: string;
  mask: string;
  known: boolean;
}

const MAX_BRACE_WORDS = 64;
const MAX_BRACE_LENGTH = 1000;
const MAX_GUESS_LENGTH = 1000;

const SUBSTITUTION = /`|\$[\w{([@*#?!$-]/;
/** Other forms can evaluate a variable's value as code: subscripts, offsets, `!` and `@P`. */
const PLAIN_EXPANSION = /^\$\{#?(\w+|[@*?])(\[([@*]|\d+)\])?((:?[-+?]|[#%/^,])([^$`'"\\(){}]|\$\w)*)?\}$/;
const PLAIN_ARITHMETIC = /^\$\(\([\d\s+*/%()-]*\)\)$/;
const C_ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", "\\": "\\", "'": "'", '"': '"' };

const quoted = (text: string, known = true): Piece => ({ text, mask: "%".repeat(text.length), known });
const withoutEscapes = (text: string) => text.replace(/\\./gs, "%");

/** The arguments that one node stands for: several, if it has braces. Commands inside it become steps. */
export function wordsOf(context: WordContext, node: Node): Word[] {
  return expandBraces(pieceOf(context, node)).map(({ text, mask, known }) => ({
    start: node.startIndex,
    end: node.endIndex,
    text,
    known: known && !/^~[^/]/.test(mask),
    glob: /[*?]/.test(mask) || (mask.includes("[") && text.includes("]")),
  }));
}

/** For places where the shell expands neither braces nor globs, such as assignments. */
export function wordOf(context: WordContext, node: Node): Word {
  const { text, known } = pieceOf(context, node);
  return { start: node.startIndex, end: node.endIndex, text, known };
}

/** Text in double quotes, or the body of a here-document, in which only `$` and backquotes are live. */
export function interpolate(context: WordContext, start: number, end: number, children: Node[]): Piece {
  const pieces: Piece[] = [];
  let position = start;
  for (const child of children.filter(({ type }) => !type.endsWith("_content"))) {
    // The grammar counts blanks before an expansion as part of it.
    pieces.push(literal(context.source.slice(position, child.endIndex - child.text.trimStart().length)));
    pieces.push(pieceOf(context, child));
    position = child.endIndex;
  }
  return join([...pieces, literal(context.source.slice(position, end))]);
}

function literal(text: string): Piece {
  const live = text.replace(/\\./gs, (escaped) => (escaped === "\\\n" ? "" : " "));
  if (SUBSTITUTION.test(live) || live.endsWith("\\")) throw new Unreadable(AMBIGUOUS);
  return quoted(text.replace(/\\([$`"\\])|\\\n/g, "$1"));
}

function pieceOf(context: WordContext, node: Node): Piece {
  const text = node.text;
  switch (node.type) {
    case "command_name":
    case "concatenation":
    case "variable_assignment":
      return concatenate(context, node);
    case "raw_string":
      return quoted(text.slice(1, -1));
    case "string":
      return interpolate(context, node.startIndex + 1, node.endIndex - 1, node.namedChildren);
    case "ansi_c_string":
      return decodeEscapes(text);
    case "simple_expansion":
    case "expansion":
      return variable(context, node);
    case "command_substitution":
    case "process_substitution":
      if (/^\s*\$?`/.test(text) && !/^\s*`[^`\\]*`$/.test(text)) throw new Unreadable(AMBIGUOUS);
      // The grammar takes arithmetic in a here-document for a subshell.
      if (text.trimStart().startsWith("$((")) return evaluation(context, node);
      context.visitChildren(node);
      return quoted("$(…)", false);
    case "arithmetic_expansion":
      return PLAIN_ARITHMETIC.test(text.trimStart()) ? quoted(text, false) : evaluation(context, node);
    case "subscript":
      return evaluation(context, node);
    case "array":
      if (text.includes("[")) return evaluation(context, node);
      for (const element of node.namedChildren) if (element.type !== "comment") pieceOf(context, element);
      return quoted(text, false);
    case "brace_expression":
      return quoted(text, false);
    case "$":
      return quoted(text, !/[^\s/]/.test(context.source.charAt(node.endIndex)));
    default:
      return unquoted(text);
  }
}

function concatenate(context: WordContext, node: Node): Piece {
  const { children } = node;
  if (children.map((child) => child.text).join("") !== node.text) throw new Unreadable(AMBIGUOUS);
  return join(children.map((child) => pieceOf(context, child)));
}

function join(pieces: Piece[]): Piece {
  return {
    text: pieces.map((piece) => piece.text).join(""),
    mask: pieces.map((piece) => piece.mask).join(""),
    known: pieces.every((piece) => piece.known),
  };
}

function unquoted(text: string): Piece {
  const mask = withoutEscapes(text);
  if (/[\s;&|<>()'"\\]/.test(mask) || SUBSTITUTION.test(mask) || text.includes("\n")) throw new Unreadable(AMBIGUOUS);
  return { text: text.replace(/\\(.)/gs, "$1"), mask, known: true };
}

function decodeEscapes(source: string): Piece {
  if (!/^\$'[^'\\]*'$/.test(withoutEscapes(source))) throw new Unreadable(AMBIGUOUS);
  let known = true;
  const text = source.slice(2, -1).replace(/\\(?:x([\da-fA-F]{1,2})|([0-7]{1,3})|(.))/gs, (all, hex, octal, letter) => {
    const code = hex ? Number.parseInt(hex, 16) : Number.parseInt(octal, 8);
    const character = code > 0 && code < 128 ? String.fromCharCode(code) : C_ESCAPES[letter];
    known &&= character !== undefined;
    return character ?? all;
  });
  return quoted(text, known);
}

function variable(context: WordContext, node: Node): Piece {
  const text = node.text.trimStart();
  // An exit status is a number, so it can be neither an option nor a command.
  if (text === "$?") return quoted(text);
  if (node.type === "expansion" && !PLAIN_EXPANSION.test(text)) return evaluation(context, node);
  if (node.type === "simple_expansion" && !/^\$(\w+|[@*#!$-])$/.test(text)) throw new Unreadable(AMBIGUOUS);
  const guess = context.values.get(text.replace(/[${}]/g, "")) ?? text;
  return quoted(guess.slice(0, MAX_GUESS_LENGTH), false);
}

/** Arithmetic and its like: a variable's value can hold a command that runs here. */
export function evaluation(context: WordContext, node: Node): Piece {
  context.steps.push({ kind: "evaluation", start: node.startIndex, end: node.endIndex });
  let rest = node.text.replace(/^\s*\$\(\(/, "");
  for (const inner of outermostSubstitutions(node)) {
    pieceOf(context, inner);
    rest = rest.replace(inner.text, "");
  }
  if (/`|[$<>]\((?!\()/.test(rest)) throw new Unreadable(AMBIGUOUS);
  return quoted(node.text, false);
}

function outermostSubstitutions(node: Node): Node[] {
  return node.namedChildren.flatMap((child) =>
    child.type.endsWith("_substitution") ? child : outermostSubstitutions(child),
  );
}

/** Expands plain lists such as `src/{a,b}`. Ranges and nested lists stay unknown. */
function expandBraces(piece: Piece): Piece[] {
  const { mask } = piece;
  if (!mask.includes("{") || !/,|\.\./.test(mask)) return [piece];
  const unknown = [{ ...piece, known: false }];
  if (mask.length > MAX_BRACE_LENGTH) return unknown;

  const lists = [...mask.matchAll(/\{[^{},]*,[^{}]*\}/g)];
  if (lists.length * 2 !== mask.replace(/[^{}]/g, "").length) return unknown;
  let pieces = [piece];
  // From the right, so that the positions of the remaining lists hold.
  for (const { 0: list, index } of lists.reverse()) {
    const choices = [...list.matchAll(/[{,]([^,}]*)/g)].map((choice) => {
      const start = index + choice.index;
      return slice(piece, start + 1, start + choice[0].length);
    });
    if (choices.length * pieces.length > MAX_BRACE_WORDS) return unknown;
    pieces = choices.flatMap((choice) =>
      pieces.map((whole) => join([slice(whole, 0, index), choice, slice(whole, index + list.length)])),
    );
  }
  return pieces.some(({ text }) => text === "") ? pieces.map((each) => ({ ...each, known: false })) : pieces;
}

function slice({ text, mask, known }: Piece, start: number, end?: number): Piece {
  return { text: text.slice(start, end), mask: mask.slice(start, end), known };
}
