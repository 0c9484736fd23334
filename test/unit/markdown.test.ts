import * as fc from "fast-check";
import { expect, test } from "vitest";
import { NOTHING_PARSED, parse } from "../../renderer/markdown/blocks.ts";

const PIECES = [
  ...[
    "\n",
    "\n\n",
    "\n\n",
    "\r\n",
    " ",
    "    ",
    "\t",
    "word",
    "word",
    "- ",
    "1. ",
    "2",
    ". ",
    "> ",
    "# ",
    "```",
    "~~~",
  ],
  ...["*", "**", "`", "|a|b|\n|-|-|\n", "|", "---", "===", "[ref]", "[ref]: http://example.invalid", "<div>", "[ ] "],
];

test("a streamed text parses as it would whole", async () => {
  const property = fc.property(fc.array(fc.constantFrom(...PIECES), { maxLength: 60, size: "max" }), (pieces) => {
    let text = "";
    let parsed = NOTHING_PARSED;
    for (const piece of pieces) {
      text += piece;
      parsed = parse(text, parsed);
    }
    expect(parsed.blocks).toEqual(parse(text).blocks);
  });
  await fc.assert(property, { seed: 1, numRuns: 1000 });
});

test("finished blocks are not lexed again", () => {
  const text = "A paragraph.\n\n- a list\n\n```js\ncode\n```\n\n".repeat(100);
  const first = parse(text);
  const second = parse(`${text}More`, first);
  expect(second.blocks.filter((block, index) => block !== first.blocks[index])).toHaveLength(3);
});

test("a text that was replaced is parsed afresh", () => {
  expect(parse("new", parse("a\n\nb\n\nc\n\nd")).blocks).toMatchObject([{ text: "new" }]);
});

test("a table that would have millions of cells is plain text, and stays so as it grows", () => {
  const text = `${"|a".repeat(2000)}\n${"|-".repeat(2000)}\n${"x\n".repeat(20_000)}`;
  expect(parse(`${text}y`, parse(text)).blocks).toMatchObject([{ type: "code", text: `${text}y` }]);
});

test.each([">", "- ", "[", "*a ", "[a](", "`a``"])("a flood of %j keeps its text", (piece) => {
  const text = `${piece.repeat(10_000)}end`;
  expect(parse(text).blocks.at(-1).raw).toMatch(/end$/);
});
