import * as fc from "fast-check";
import { expect, test } from "vitest";
import { claimName } from "../../main/mcp/offers.ts";
import { adaptSchema } from "../../main/mcp/schema.ts";

const text = { type: "string" };

test("a sound schema stays as it is, even with parameters named like keywords", () => {
  const schema = {
    type: "object",
    properties: { type: text, required: { type: "boolean", default: false }, item: { $ref: "#/$defs/item" } },
    required: ["type"],
    additionalProperties: false,
    $defs: { item: { anyOf: [text, { type: "null" }] } },
  };
  expect(adaptSchema(schema)).toEqual(schema);
});

test("alternatives at the top become one object that admits each", () => {
  const variant = (kind: string, field: string) => ({
    properties: { kind: { const: kind }, [field]: text },
    required: ["kind", field],
  });
  expect(
    adaptSchema({ oneOf: [variant("a", "x"), { $ref: "#/$defs/b" }], $defs: { b: variant("b", "y") } }),
  ).toMatchObject({
    type: "object",
    properties: { kind: { anyOf: [{ const: "a" }, { const: "b" }] }, x: text, y: text },
    required: ["kind"],
  });
});

test("the habits of older drafts are mended", () => {
  const properties = {
    list: { type: "array" },
    pair: { type: "array", items: [text, text] },
    size: { type: "int", required: true, exclusiveMinimum: true, description: null },
    code: { pattern: "^[a-z]+$" },
    word: { pattern: "\\p{L}" },
  };
  expect(adaptSchema({ properties }).properties).toEqual({
    list: { type: "array", items: {} },
    pair: { type: "array", items: { anyOf: [text, text] } },
    size: {},
    code: { pattern: "^[a-z]+$" },
    word: {},
  });
});

test.each([
  [{ properties: { a: { $ref: "https://example.com/a.json" } } }, "refers to https://example.com/a.json"],
  [{ properties: { "a b": text } }, 'parameter name "a b"'],
  [Array.from({ length: 1000 }).reduce((inner) => ({ properties: { inner } }), {}), "nests deeper"],
  [{ description: "x".repeat(50_000) }, "more than 40000 characters"],
])("a schema that cannot be mended says why (%#)", (schema, reason) => {
  expect(() => adaptSchema(schema)).toThrow(reason);
});

test("any names become distinct ones that providers take", async () => {
  const name = fc.oneof(
    fc.constantFrom("a", "a_b", "b", "a.b"),
    fc.string({ unit: "binary", maxLength: 100, size: "max" }),
  );
  const property = fc.property(fc.array(fc.tuple(name, name)), (pairs) => {
    const taken = new Set<string>();
    for (const [server, tool] of pairs) expect(claimName(taken, server, tool)).toMatch(/^mcp__[\w-]{1,59}$/);
    expect(taken.size).toBe(pairs.length);
  });
  await fc.assert(property, { seed: 33 });
});
