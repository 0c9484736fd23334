import { isDeepStrictEqual } from "node:util";
import { isAlias, isCollection, isMap, isPair, isScalar, isSeq, parseDocument, type YAMLMap, type YAMLSeq } from "yaml";
import { isObject, valueAt, withValueAt } from "../protocol/settings/fields.ts";
import { YAML_OPTIONS } from "./parse.ts";
import { isBlank, type Range, YamlSource } from "./yaml-source.ts";

type Collection = YAMLMap | YAMLSeq;
type Splice = [Range, string];

const MAX_SPLICES = 500;

/**
 * Sets one key (undefined deletes it) by splicing the text, because printing the document anew would change the
 * user's indentation, spacing and line endings. No comment is ever dropped.
 */
export function setYamlKey(text: string, path: readonly string[], value: unknown): string {
  const ending = text.includes("\r\n") ? "\r\n" : "\n";
  const wanted = withValueAt(read(text)?.data, path, value === undefined ? value : JSON.parse(JSON.stringify(value)));
  let edited = text;
  // One difference at a time, until the text reads as wanted: so it cannot come to mean anything else.
  for (let splices = 0; splices < MAX_SPLICES; splices++) {
    const current = read(edited);
    if (!current) break;
    if (isDeepStrictEqual(current.data, wanted)) return edited;
    const [[start, end], insert] = spliceRoot(new YamlSource(edited), current.root, current.data, wanted);
    const next = edited.slice(0, start) + insert.replaceAll("\n", ending) + edited.slice(end);
    if (next === edited) break;
    edited = next;
  }
  throw new Error(`Cannot change ${path.join(".")} without disturbing the rest of the file. Edit it by hand.`);
}

function read(text: string) {
  const document = parseDocument(text, { ...YAML_OPTIONS, keepSourceTokens: true });
  try {
    return document.errors.length > 0 ? undefined : { root: document.contents, data: document.toJS() ?? {} };
  } catch {
    // An alias has lost its anchor.
    return undefined;
  }
}

function spliceRoot(source: YamlSource, root: unknown, old: unknown, wanted: unknown): Splice {
  if (isBlank(root)) return addLines(source, source.text.length, source.block(wanted, 0));
  if (isMap(root) && !root.flow && isEmpty(wanted))
    return removeItem(source, root, 0) ?? replaceInline(source, root, {});
  return spliceWithin(source, root, old, wanted) ?? replaceInline(source, root, wanted);
}

/** Undefined when the node has to be replaced whole. */
function spliceWithin(source: YamlSource, node: unknown, old: unknown, wanted: unknown): Splice | undefined {
  if (!isObject(old) || !isObject(wanted) || isEmpty(old) || isEmpty(wanted)) return undefined;
  if (isSeq(node) && Array.isArray(old) && Array.isArray(wanted)) return spliceList(source, node, old, wanted);
  return isMap(node) && !Array.isArray(wanted) ? spliceMap(source, node, old, wanted) : undefined;
}

function spliceMap(source: YamlSource, map: YAMLMap, old: object, wanted: object): Splice | undefined {
  const differs = (key: string) => !isDeepStrictEqual(valueAt(old, [key]), valueAt(wanted, [key]));
  // Removals come last, so that the map is never left empty.
  const key = [...Object.keys(wanted), ...Object.keys(old)].find(differs) ?? "";
  const value = valueAt(wanted, [key]);
  const index = map.items.findIndex((pair) => isScalar(pair.key) && String(pair.key.value) === key);
  const pair = map.items[index];
  if (!pair) return value === undefined ? undefined : insertItem(source, map, map.items.length, { [key]: value });
  if (value === undefined) return removeItem(source, map, index);
  return spliceWithin(source, pair.value, valueAt(old, [key]), value) ?? replaceItem(source, map, index, key, value);
}

function spliceList(source: YamlSource, list: YAMLSeq, old: unknown[], wanted: unknown[]): Splice | undefined {
  const longer = wanted.length > old.length ? wanted : old;
  const index = longer.findIndex((_, at) => !isDeepStrictEqual(old[at], wanted[at]));
  if (wanted.length > old.length) return insertItem(source, list, index, [wanted[index]]);
  if (wanted.length < old.length) return removeItem(source, list, index);
  const within = spliceWithin(source, list.items[index], old[index], wanted[index]);
  return within ?? replaceItem(source, list, index, undefined, wanted[index]);
}

/** `item` is a map or list of one. */
function insertItem(source: YamlSource, parent: Collection, index: number, item: object): Splice {
  const first = itemStart(source, parent, 0);
  const column = source.columnOf(first);
  const previousEnd = source.endOf(parent.items[index - 1]);
  if (parent.flow) {
    const text = source.inline(item).slice(1, -1).trim();
    const comma = source.startsLine(first) ? `,\n${" ".repeat(column)}` : ", ";
    return index === 0 ? [[first, first], text + comma] : [[previousEnd, previousEnd], comma + text];
  }
  const last = parent.items.at(-1);
  const inStyle = isSeq(parent) && isCollection(last) && last.flow && Array.isArray(item);
  const lines = inStyle ? `${" ".repeat(column)}- ${source.inline(item[0])}\n` : source.block(item, column);
  if (index === 0) return [[first, first], lines.trimStart() + " ".repeat(column)];
  return addLines(source, source.lineEnd(previousEnd), lines);
}

function removeItem(source: YamlSource, parent: Collection, index: number): Splice | undefined {
  const start = itemStart(source, parent, index);
  const end = source.endOf(parent.items[index]);
  if (parent.flow) {
    const isLast = index === parent.items.length - 1;
    const range: Range = isLast
      ? [source.endOf(parent.items[index - 1]), end]
      : [start, itemStart(source, parent, index + 1)];
    return keepingComments(source, range, "");
  }
  if (!source.startsLine(start)) return undefined;
  const column = source.columnOf(start);
  const range: Range = [start - column, source.lineEnd(end)];
  return [range, asLines(source.commentsIn(range), column)];
}

function replaceItem(
  source: YamlSource,
  parent: Collection,
  index: number,
  key: string | undefined,
  value: unknown,
): Splice {
  const item = parent.items[index];
  const node = isPair(item) ? item.value : item;
  const isFlow = isCollection(node) && node.flow && node.items.length > 0;
  const isOneLine =
    isAlias(node) || (isCollection(node) ? node.flow : isScalar(node) && !node.type?.startsWith("BLOCK"));
  const fits = parent.flow || isFlow || (isOneLine && (!isObject(value) || isEmpty(value)));
  if (fits && !isBlank(node)) return replaceInline(source, node, value);

  const start = itemStart(source, parent, index);
  const data = key === undefined ? [value] : { [key]: value };
  if (parent.flow) {
    const range: Range = [start, Math.max(source.endOf(item), source.endOf(node))];
    return keepingComments(source, range, source.inline(data).slice(1, -1).trim());
  }
  const column = source.columnOf(start);
  const firstLineEnd = source.lineEnd(start + 1);
  const end = source.lineEnd(source.endOf(item));
  const beside = source.commentsIn([start, firstLineEnd]).map((comment) => ` ${comment}`);
  const below = asLines(source.commentsIn([firstLineEnd, end]), column + 2);
  return [
    [start, end],
    source
      .block(data, column)
      .trimStart()
      .replace("\n", () => `${beside.join("")}\n${below}`),
  ];
}

function replaceInline(source: YamlSource, node: unknown, value: unknown): Splice {
  return keepingComments(source, [source.startOf(node), source.endOf(node)], source.inline(value, node));
}

function keepingComments(source: YamlSource, range: Range, text: string): Splice {
  const indent = " ".repeat(source.columnOf(range[0]) + 1);
  return [
    range,
    text +
      source
        .commentsIn(range)
        .map((comment) => ` ${comment}\n${indent}`)
        .join(""),
  ];
}

/** Where the item's key or dash is. */
function itemStart(source: YamlSource, parent: Collection, index: number): number {
  const tokens = parent.srcToken?.type === "block-seq" ? parent.srcToken.items[index]?.start : undefined;
  return tokens?.find(({ type }) => type === "seq-item-ind")?.offset ?? source.startOf(parent.items[index]);
}

function addLines({ text }: YamlSource, at: number, lines: string): Splice {
  return [[at, at], at === 0 || text[at - 1] === "\n" ? lines : `\n${lines}`];
}

function asLines(comments: string[], column: number): string {
  return comments.map((comment) => `${" ".repeat(column)}${comment}\n`).join("");
}

function isEmpty(data: unknown): boolean {
  return isObject(data) && Object.keys(data).length === 0;
}
