import * as fc from "fast-check";
import { expect, test } from "vitest";
import { diffBytes, withoutHunks } from "../../main/checkpoints/bytes-diff.ts";
import { merge } from "../../main/checkpoints/merge.ts";

const text = fc
  .array(fc.constantFrom("a\n", "b\r\n", "\n", "c\n", "}\n", "é"), { maxLength: 40 })
  .map((pieces) => Buffer.from(pieces.join("")));
const SEEDED = { seed: 8, numRuns: 300 };

test("a side that did not change gives way to the other, and equal changes do not overlap", async () => {
  const property = fc.property(text, text, async (base, other) => {
    for (const [current, wanted] of [
      [base, other],
      [other, base],
      [other, other],
    ])
      expect(await merge(base, current, wanted)).toEqual({ bytes: other, overlaps: false });
  });
  await fc.assert(property, SEEDED);
});

test("taking back every hunk gives the old bytes, and taking back none the new", async () => {
  const property = fc.property(text, text, async (before, after) => {
    const { hunks } = await diffBytes("a", before, after);
    expect(await withoutHunks(before, after, [...hunks.keys()])).toEqual(before);
    expect(await withoutHunks(before, after, [])).toEqual(after);
  });
  await fc.assert(property, SEEDED);
});

test.each([
  ["both insert at one place", "a\nb\n", "a\nmine\nb\n", "a\nold\nb\n"],
  ["a line would be joined to one without a newline", "a\nb\n", "a\nb\nmine\n", "a\nold"],
  ["the file is binary", "\0a\nb\nc\n", "\0a\nb\nmine\n", "\0old\nb\nc\n"],
])("it is an overlap when %s", async (_name, ...sides) => {
  expect((await merge(...sides.map((side) => Buffer.from(side)))).overlaps).toBe(true);
});
