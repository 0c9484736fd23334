import { type CST, Document, isCollection, isNode, isPair, isScalar, Parser, type Scalar, visit } from "yaml";
import { isObject } from "../protocol/settings/fields.ts";

export type Range = readonly [start: number, end: number];

/** The text of a YAML file: where things lie in it, and how new data is written to match it. */
export class YamlSource {
  constructor(readonly text: string) {}

  startOf(item: unknown): number {
    if (isPair(item)) return this.startOf(item.key);
    return isNode(item) ? (item.range?.[0] ?? 0) : 0;
  }

  /** The end of the last value. A block's own range takes in the comments after it. */
  endOf(item: unknown): number {
    if (isPair(item)) return this.endOf(isBlank(item.value) ? item.key : item.value);
    if (isCollection(item) && !item.flow) return this.endOf(item.items.at(-1));
    return isNode(item) ? (item.range?.[1] ?? 0) : 0;
  }

  columnOf(offset: number): number {
    return offset - (this.text.lastIndexOf("\n", offset - 1) + 1);
  }

  startsLine(offset: number): boolean {
    return this.text.slice(offset - this.columnOf(offset), offset).trim() === "";
  }

  /** The start of the next line, unless `offset` is at a line's start already. */
  lineEnd(offset: number): number {
    const newline = this.text.indexOf("\n", offset - 1);
    return newline === -1 ? this.text.length : newline + 1;
  }

  commentsIn([start, end]: Range): string[] {
    const comments = [...new Parser().parse(this.text)].flatMap(commentTokens).toSorted((a, b) => a.offset - b.offset);
    return comments.filter(({ offset }) => offset >= start && offset < end).map(({ source }) => source.trimEnd());
  }

  block(data: unknown, column: number): string {
    const indent = /^[^\s#-].*\r?\n( +)[^\s#-]/m.exec(this.text)?.[1]?.length ?? 2;
    return documentOf(data)
      .toString({ ...ONE_LINE_EACH, indent })
      .replace(/^(?=.)/gm, " ".repeat(column));
  }

  /** Text that takes the place of a quoted scalar is quoted likewise. */
  inline(data: unknown, replaced?: unknown): string {
    const quotes = isScalar(replaced) && replaced.type?.startsWith("QUOTE") ? replaced.type : undefined;
    // Within a list, so that it is also valid between brackets.
    const list = documentOf([data], quotes).toString({ ...ONE_LINE_EACH, collectionStyle: "flow" });
    return list.trim().slice(1, -1).trim();
  }
}

const ONE_LINE_EACH = { lineWidth: 0, doubleQuotedAsJSON: true };

/** Whether nothing follows a key's colon. */
export function isBlank(node: unknown): boolean {
  return !isNode(node) || node.range?.[0] === node.range?.[1];
}

function documentOf(data: unknown, quotes?: Scalar.Type): Document {
  // `off` and `yes` get quotes, since older parsers read them as booleans.
  const document = new Document(data, { compat: "yaml-1.1", merge: true });
  visit(document, {
    Scalar(key, scalar) {
      if (typeof scalar.value !== "string") return;
      if (key !== "key") scalar.type = quotes;
      if (/[\r\n]/.test(scalar.value)) scalar.type = "QUOTE_DOUBLE";
    },
  });
  return document;
}

function commentTokens(token: unknown): CST.SourceToken[] {
  if (!isObject(token)) return [];
  return token.type === "comment" ? [token as unknown as CST.SourceToken] : Object.values(token).flatMap(commentTokens);
}
