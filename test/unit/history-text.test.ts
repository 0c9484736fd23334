import * as fc from "fast-check";
import { marked } from "marked";
import { expect, test } from "vitest";
import { harmless, plainLine } from "../../main/history/markdown-text.ts";
import { fold, spansOf } from "../../main/protocol/matching.ts";
import { fenced } from "../../main/protocol/text.ts";

const OPTIONS = { seed: 7, numRuns: 1500 };
const from = (pieces: string[]) => fc.array(fc.constantFrom(...pieces), { maxLength: 14 }).map((each) => each.join(""));
const letters = from([..."aAsSéÉßẞİıΣςσﬁ한が😀 ", "e\u0301"]);
const markdown = from([
  "<script>",
  "<!--",
  "`",
  "```",
  "~~~",
  "\n",
  "\n\n",
  "\r\n",
  "- ",
  "> ",
  "    ",
  "\\",
  "|",
  "a",
  "![i](http://h/i)",
  "[l](javascript:x)",
]);

test.each([
  ["cafe", "Le CAFE\u0301 et le café", ["CAFE\u0301", "café"]],
  ["strasse", "😀 Straße", ["Straße"]],
  ["ΟΔΟΣ", "οδός", ["οδός"]],
  ["istanbul", "İSTANBUL", ["İSTANBUL"]],
  ["(a", "f(a) fa", ["(a"]],
])("%s is found in %s", (query, text, found) => {
  expect([...spansOf(fold(query), text)].map(({ start, end }) => text.slice(start, end))).toEqual(found);
});

test("any piece of a text is found in it, and each span holds the term", async () => {
  const property = fc.property(letters, letters, letters, (before, piece, after) => {
    fc.pre(piece !== "");
    const text = before + piece + after;
    const spans = [...spansOf(fold(piece), text)];
    expect(spans).not.toEqual([]);
    for (const { start, end } of spans) expect(fold(text.slice(start, end))).toContain(fold(piece));
  });
  await fc.assert(property, OPTIONS);
});

test("ordinary Markdown is exported as it was written", () => {
  const text =
    "## Plan\n\n1. Use `Map<K>` and [docs](https://example.invalid/a)\n\n   ```ts\n   a < b\n   ```\n\n```html\n<p>\n```\n\nSee [a](src/a.ts:3).";
  expect(harmless(text)).toBe(text);
  expect(harmless("A <b> and `<i>`\n\n```js\nopen")).toBe("A \\<b> and `<i>`\n\n```js\nopen\n```");
});

test.each(Object.entries({ harmless, fenced, plainLine }))(
  "nothing that passes %s takes effect or swallows what follows",
  async (_name, escaped) => {
    const property = fc.property(markdown, (text) => {
      const html = marked.parse(`# ${escaped === plainLine ? "" : "Start\n\n"}${escaped(text)}\n\n## Next`);
      expect(html).not.toMatch(/<script|<!--|<img|href="javascript/);
      expect(html).toMatch(/<h2>Next<\/h2>\n$/);
    });
    await fc.assert(property, OPTIONS);
  },
);
