import { createScanner, findNodeAtLocation, type Node } from "jsonc-parser";
import { parseDocument } from "./config.ts";

// jsonc-parser's own `modify` reformats the neighbours, drops their comments and trips over trailing commas.

/** Sets one key, or deletes it if `value` is undefined. All other text stays as it was. */
export function setJsonKey(source: string, path: readonly string[], value: unknown): string {
  const eol = /\r\n?|\n/.exec(source)?.[0] ?? "\n";
  const root = parseDocument(source);
  if (!root) return value === undefined ? source : setJsonKey(`${source && source + eol}{}${eol}`, path, value);
  const old = findNodeAtLocation(root, [...path]);
  // Again, because a key may be there twice.
  if (old?.parent) return setJsonKey(removeProperty(source, old.parent), path, value);
  if (value === undefined) return source;

  const parentPath = path.slice(0, -1);
  const parent = findNodeAtLocation(root, parentPath);
  if (!parent) return setJsonKey(source, parentPath, { [String(path.at(-1))]: value });
  const unit = /^[ \t]+(?=")/m.exec(source)?.[0] ?? "  ";
  const lineStart = (depth: number) => eol + unit.repeat(depth);
  const property = `\n${JSON.stringify(path.at(-1))}: ${JSON.stringify(value, null, unit)}`;
  const at = parent.offset + 1;
  const ending = parent.children?.length ? "," : source[at] === "}" ? lineStart(parentPath.length) : "";
  return source.slice(0, at) + property.replaceAll("\n", lineStart(path.length)) + ending + source.slice(at);
}

function removeProperty(source: string, property: Node): string {
  const siblings = property.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const comma = commaAfter(source, property) ?? (previous && commaAfter(source, previous));
  const end = property.offset + property.length;
  const before = source.slice(0, property.offset);
  const after =
    comma !== undefined && comma >= end ? source.slice(end, comma) + source.slice(comma + 1) : source.slice(end);
  // Its line goes too, unless something else is on it.
  const kept = /^[ \t]*[\r\n]/.test(after) ? before.trimEnd() : before;
  const head = comma !== undefined && comma < end ? kept.slice(0, comma) + kept.slice(comma + 1) : kept;
  return head + after;
}

function commaAfter(source: string, node: Node): number | undefined {
  const scanner = createScanner(source, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return source[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}
