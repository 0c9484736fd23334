import { isDeepStrictEqual } from "node:util";
import { type Document, isMap, isNode, isScalar, isSeq, type Node, type Pair, parseDocument, stringify } from "yaml";

type Range = readonly [start: number, end: number];

/**
 * Sets one key (undefined deletes it) by splicing the text, because printing the document anew would change the
 * user's indentation, spacing and line endings.
 */
export function setYamlKey(text: string, path: readonly string[], value: unknown): string {
  const document = parseDocument(text);
  const wanted = withKey(document.toJS(), path, value);
  if (isDeepStrictEqual(wanted, document.toJS() ?? {})) return text;
  const ending = text.includes("\r\n") ? "\r\n" : "\n";
  const [[start, end], insert] = splice(text, document, path, wanted);
  const edited = text.slice(0, start) + insert.replaceAll("\n", ending) + text.slice(end);
  const result = parseDocument(edited);
  // Anchors, tags and the like can make a splice mean more than was asked.
  if (result.errors.length > 0 || !isDeepStrictEqual(result.toJS() ?? {}, wanted)) {
    throw new Error(`Cannot change ${path.join(".")} without disturbing the rest of the file. Edit it by hand.`);
  }
  return edited;
}

function withKey(data: unknown, [key, ...rest]: readonly string[], value: unknown): unknown {
  if (key === undefined) return value === undefined ? undefined : JSON.parse(JSON.stringify(value));
  const { [key]: old, ...others } = (data ?? {}) as Record<string, unknown>;
  if (value === undefined && old === undefined) return data ?? {};
  const next = withKey(old, rest, value);
  return next === undefined ? others : { ...(data as object), [key]: next };
}

function splice(text: string, document: Document, path: readonly string[], wanted: unknown): [Range, string] {
  let node: unknown = document.contents;
  let data = wanted;
  if (!isMap(node)) return addLines(text, text.length, block(data, 0));
  if (node.flow) return [rangeOf(node), inline(data)];
  for (const [depth, key] of path.entries()) {
    if (!isMap<Node, unknown>(node)) break;
    const indent = columnOf(text, rangeOf(node)[0]);
    const pair: Pair<Node, unknown> | undefined = node.items.find((item) => String(item.key) === key);
    data = (data as Record<string, unknown>)[key];
    if (!pair) return addLines(text, lineEnd(text, rangeOf(node)[1]), block({ [key]: data }, indent));
    const goesOn = depth < path.length - 1 && isMap(pair.value) && !pair.value.flow && !isEmpty(data);
    if (!goesOn) return replaceValue(text, pair, data, indent);
    node = pair.value;
  }
  throw new Error("The path is empty");
}

function replaceValue(text: string, pair: Pair<Node, unknown>, data: unknown, indent: number): [Range, string] {
  const old = pair.value;
  const keyStart = rangeOf(pair.key)[0];
  const end = lineEnd(text, rangeOf(isNode(old) ? old : pair.key)[1]);
  const lines: Range = [keyStart - indent, end];
  if (data === undefined) return [lines, ""];
  if (isSeq(old) && !old.flow && Array.isArray(data) && startsWith(data, old.toJSON())) {
    return addLines(text, end, block(data.slice(old.items.length), columnOf(text, rangeOf(old)[0])));
  }
  if (isNode(old) && isInline(old) && (typeof data !== "object" || !isEmpty(old.toJSON()))) {
    return [rangeOf(old), inline(data)];
  }
  const comment = isNode(old) && isInline(old) ? text.slice(rangeOf(old)[1], end).trimEnd() : commentAfter(old);
  return [lines, block({ [String(pair.key)]: data }, indent).replace("\n", () => `${comment}\n`)];
}

function commentAfter(node: unknown): string {
  return isScalar(node) && node.comment ? ` #${node.comment.split("\n")[0]}` : "";
}

function isInline(node: Node): boolean {
  if (isScalar(node)) return node.source !== "" && !node.type?.startsWith("BLOCK");
  return (isMap(node) || isSeq(node)) && node.flow === true;
}

function startsWith(list: unknown[], start: unknown[]): boolean {
  return list.length > start.length && isDeepStrictEqual(list.slice(0, start.length), start);
}

function isEmpty(data: unknown): boolean {
  return data === null || (typeof data === "object" && Object.keys(data).length === 0);
}

function addLines(text: string, at: number, lines: string): [Range, string] {
  return [[at, at], at === 0 || text[at - 1] === "\n" ? lines : `\n${lines}`];
}

function block(data: unknown, indent: number): string {
  return stringify(data, { lineWidth: 0, blockQuote: false }).replace(/^(?=.)/gm, " ".repeat(indent));
}

function inline(data: unknown): string {
  if (typeof data === "string" && data.includes("\n")) return JSON.stringify(data);
  return stringify(data, { lineWidth: 0, collectionStyle: "flow" }).trimEnd();
}

function rangeOf(node: Node): Range {
  return [node.range?.[0] ?? 0, node.range?.[1] ?? 0];
}

function columnOf(text: string, offset: number): number {
  return offset - (text.lastIndexOf("\n", offset - 1) + 1);
}

/** The start of the next line, unless `offset` is at a line's start already. */
function lineEnd(text: string, offset: number): number {
  const newline = text.indexOf("\n", offset - 1);
  return newline === -1 ? text.length : newline + 1;
}
