import * as fc from "fast-check";
import { expect, test } from "vitest";
import { marksOf } from "../../renderer/diff/marks.ts";
import { rowsOf, subtleChange } from "../../renderer/diff/rows.ts";
import { segmentsOf } from "../../renderer/highlight/segments.ts";

const rows = (...lines) => rowsOf({ oldStart: 10, newStart: 20, lines });
const marked = (...lines) =>
  rows(...lines).lines.map((line) => marksOf(line).map(({ start, end }) => line.text.slice(start, end)));

test("both layouts show every line of both versions, whole and in order", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", " ", "\t", "(", "🧗", "\r") });
  const line = fc.tuple(fc.constantFrom(" ", "-", "+"), text).map((parts) => parts.join(""));
  const property = fc.property(fc.array(line, { maxLength: 40, size: "max" }), (given) => {
    const { lines, pairs } = rows(...given);
    const version = (without, start) =>
      given.filter((line) => line[0] !== without).map((line, index) => [start + index, line.slice(1)]);
    expect(pairs.flatMap(([line]) => (line ? [[line.oldNumber, line.text]] : []))).toEqual(version("+", 10));
    expect(pairs.flatMap(([, line]) => (line ? [[line.newNumber, line.text]] : []))).toEqual(version("-", 20));
    const drawn = lines.map((line) => segmentsOf(line.text, [{ end: 4, colour: "string" }], marksOf(line)));
    expect(drawn.map((segments) => segments.map(({ text }) => text).join(""))).toEqual(
      given.map((line) => line.slice(1)),
    );
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a changed line is compared with its own new version, not with a line inserted above it", () => {
  expect(marked("-return a - b;", "+// Adds them.", "+return a + b;")).toEqual([["-"], [], ["+"]]);
});

test("a line that was rewritten has no word marks", () => {
  expect(marked("-const first = load(path);", "+throw new Error`no`")).toEqual([[], []]);
});

test("changes that are hard to see are marked and named", () => {
  expect(marked("-\tgo()", "+  go()", "+new ")).toEqual([["\t"], ["  "], [" "]]);
  expect(subtleChange(rows("-\tgo()", "+  go()").lines)).toBe("Whitespace only");
  expect(subtleChange(rows("-go()", "+go()").lines)).toBe("Line endings only");
  expect(subtleChange(rows("-moved()", " stay()", "+moved()").lines)).toBeUndefined();
});
