import { readFileSync } from "node:fs";
import { inspect } from "node:util";
import type { TableBlock } from "../../../protocol/views/eval.ts";
import type { Shown } from "../messages.ts";

const MAX_ROWS = 1000;

export function printed(value: unknown): string {
  return inspect(value, { depth: 4, breakLength: 120, maxStringLength: null });
}

/** What `display(value, kind)` shows. */
export function displayed(value: unknown, kind: unknown = kindOf(value)): Shown {
  switch (kind) {
    case "image": {
      const bytes = typeof value === "string" ? readFileSync(value) : Buffer.from(value as Uint8Array);
      return { type: kind, data: bytes.toString("base64") };
    }
    case "table":
      return tableOf([...(value as Iterable<object>)]);
    case "json":
      return { type: kind, text: JSON.stringify(value, plainData, 2) ?? "null" };
    case "markdown":
      return { type: kind, text: String(value) };
    case undefined:
      return { type: "printed", text: `${textOf(value)}\n` };
    default:
      throw new TypeError(`display cannot show ${inspect(kind)}. It knows: json, markdown, table, image`);
  }
}

function kindOf(value: unknown): string | undefined {
  if (value instanceof Uint8Array || value instanceof ArrayBuffer) return "image";
  return Array.isArray(value) || (value as object | null)?.constructor === Object ? "json" : undefined;
}

function textOf(value: unknown): string {
  return typeof value === "string" ? value : printed(value);
}

function plainData(_key: string, value: unknown): unknown {
  if (value instanceof Map) return Object.fromEntries(value);
  if (value instanceof Set) return [...value];
  return typeof value === "bigint" ? String(value) : value;
}

function tableOf(items: object[]): TableBlock {
  const texts = (cells: unknown[]) => cells.map((cell) => (cell === undefined ? "" : textOf(cell)));
  if (items.every(Array.isArray)) {
    const [columns = [], ...rows] = items.slice(0, MAX_ROWS + 1).map(texts);
    return { type: "table", columns, rows, total: Math.max(0, items.length - 1) };
  }
  const shown = items.slice(0, MAX_ROWS);
  const columns = [...new Set(shown.flatMap(Object.keys))];
  const rows = shown.map((item) => texts(columns.map((column) => Reflect.get(item, column))));
  return { type: "table", columns, rows, total: items.length };
}
