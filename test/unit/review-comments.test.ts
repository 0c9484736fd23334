import * as fc from "fast-check";
import { expect, test } from "vitest";
import { mentionsIn } from "../../main/protocol/mentions.ts";
import { fenced } from "../../main/protocol/text.ts";
import { asMessage, lineOf } from "../../renderer/changes/comments.ts";
import { rowsOf } from "../../renderer/diff/rows.ts";

const comment = { id: "1", path: "a.ts", side: "new", number: 11, quote: "}", text: "Close it sooner" };

test("a comment belongs to the nearest line that still reads the same, on its own side", () => {
  const { lines } = rowsOf({ oldStart: 1, newStart: 8, lines: [" }", " a", " b", "-}", "+c", "+}"] });
  expect(lineOf(comment, lines).newNumber).toBe(12);
  expect(lineOf({ ...comment, side: "old" }, lines).oldNumber).toBe(4);
  expect(lineOf({ ...comment, quote: "gone" }, lines)).toBeUndefined();
});

test("quoted code and output cannot mention a file, while the user's own words can", async () => {
  const quoted = fc.array(fc.constantFrom("```", "````", "\n", " @.env ", "x")).map((pieces) => pieces.join(""));
  await fc.assert(
    fc.property(quoted, (quote) => {
      expect(mentionsIn(asMessage([{ ...comment, quote, text: "See @b.ts" }]))).toEqual([["b.ts"]]);
      expect(mentionsIn(`${fenced(quote)}\n${fenced(quote)}`)).toEqual([]);
    }),
    { seed: 8 },
  );
});

test("with whitespace hidden, re-indented lines read as unchanged and keep both their numbers", () => {
  const { lines } = rowsOf({ oldStart: 5, newStart: 5, lines: ["-a()", "-b()", "+if (x)", "+  a()", "+  c()"] }, true);
  expect(lines.map(({ change, text, oldNumber, newNumber }) => [change, text, oldNumber, newNumber])).toEqual([
    ["added", "if (x)", undefined, 5],
    ["none", "  a()", 5, 6],
    ["removed", "b()", 6, undefined],
    ["added", "  c()", undefined, 7],
  ]);
});
