// The grammar is made for editors, and in places splits a line differently than bash. These checks find such places.
import type { Node } from "web-tree-sitter";
import { AMBIGUOUS, Unreadable, type Word } from "./syntax.ts";

function expect(agrees: boolean): void {
  if (!agrees) throw new Unreadable(AMBIGUOUS);
}

/** The grammar skips more than bash does: carriage returns, escaped blanks, a continuation within a word. */
export function checkBlank(gap: string): void {
  const joined = gap.replaceAll("\\\n", "");
  expect(/^[ \t\n]*$/.test(joined) && (joined !== "" || gap === ""));
}

const breaksLine = (gap: string) => gap.replaceAll("\\\n", "").includes("\n");

/** Between statements and their keywords. */
export function checkStatementGaps(source: string, nodes: Node[]): void {
  forEachGap(source, nodes, (gap, before, after) => {
    checkBlank(gap);
    if (after.type === "comment") expect(gap !== "" || before.type === ";");
    const areStatements = [before, after].every(({ type }) => /command$|^(list|pipeline)$|_statement$/.test(type));
    if (areStatements) expect(breaksLine(gap));
  });
}

/** Between the words of one command. */
export function checkWordGaps(source: string, nodes: Node[]): void {
  forEachGap(source, nodes, (gap, before, after) => {
    checkBlank(gap);
    expect(!breaksLine(gap));
    if (gap !== "") return;
    const isOperator = (node: Node) => node.type === "file_descriptor" || /^[<>&|-]+$/.test(node.type);
    // Digits or `{name}` right before a redirect belong to it.
    if (after.type.endsWith("_redirect")) expect(/^[<>&]/.test(after.text) && !/^(\d+|\{\w+\})$/.test(before.text));
    else expect(isOperator(before) || isCutAfterDollar(source, after));
  });
}

/** The grammar cuts `$a/$b/c` in two after the second `$`. */
export function isCutAfterDollar(source: string, rest: Node): boolean {
  return /^[^\\]\$\w/.test(source.slice(rest.startIndex - 2, rest.startIndex + 1));
}

/** The grammar loses the `-` of `python3 - <<EOF`. */
export function droppedDash(source: string, statement: Node): Word | undefined {
  if (source.slice(statement.endIndex, statement.nextSibling?.startIndex) !== " - ") return undefined;
  return { start: statement.endIndex + 1, end: statement.endIndex + 2, text: "-", known: true };
}

function forEachGap(source: string, nodes: Node[], check: (gap: string, before: Node, after: Node) => void): void {
  for (const [index, after] of nodes.entries()) {
    const before = nodes[index - 1];
    if (before) check(source.slice(before.endIndex, after.startIndex), before, after);
  }
}

/** Finds a here-document's body by bash's rule, and checks that the grammar ends it at the same place. */
export function heredocBody(source: string, node: Node): { start: number; end: number; expands: boolean } {
  const { children } = node;
  const opening = children.find(({ type }) => type === "heredoc_start");
  const [, quote, delimiter] = /^(['"\\]?)([\w.-]+)(?:(?<=['"].*)\1)?$/.exec(opening?.text ?? "") ?? [];
  if (!opening || !delimiter) throw new Unreadable(AMBIGUOUS);

  const start = source.indexOf("\n", opening.endIndex) + 1;
  const indent = children.some(({ type }) => type === "<<-") ? "\\t*" : "";
  const closing = new RegExp(`(?<=^|\\n)${indent}${RegExp.escape(delimiter)}(?=\\n|$)`);
  const found = closing.exec(source.slice(start));
  if (!found) throw new Unreadable(AMBIGUOUS);

  const end = start + found.index;
  const header = children.filter(({ type }) => type !== "heredoc_body" && type !== "heredoc_end");
  expect(end + found[0].length === node.endIndex);
  expect(/^[ \t]*\n$/.test(source.slice(header.at(-1)?.endIndex, start)));
  if (!quote) {
    const body = source.slice(start, end);
    expect(!body.endsWith("\\\n") && !closing.test(body.replaceAll("\\\n", "")));
  }
  return { start, end, expands: !quote };
}
