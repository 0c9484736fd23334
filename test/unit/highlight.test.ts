import { expect, test } from "vitest";
import { GRAMMARS } from "../../renderer/highlight/grammars.ts";
import { languageOf } from "../../renderer/highlight/languages.ts";
import { segmentsOf } from "../../renderer/highlight/segments.ts";
import { tokenize } from "../../renderer/highlight/tokenizer.ts";

test.each([
  ["js", "function"],
  ["py", "def"],
  ["rb", "def"],
  ["jl", "function"],
])("%s has colours", async (name, keyword) => {
  const line = `${keyword} go()`;
  const [spans] = await tokenize({ document: 1, language: languageOf(name), from: 0, lines: [line] });
  expect(segmentsOf(line, spans, [])).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ text: keyword, colour: "keyword" }),
      expect.objectContaining({ text: "go", colour: "function" }),
    ]),
  );
});

test("a later batch goes on inside the comment that an earlier one opened", async () => {
  const request = { document: 2, language: "javascript" };
  await tokenize({ ...request, from: 0, lines: ["/*", "a"] });
  expect(await tokenize({ ...request, from: 1, lines: ["if"] })).toEqual([[{ end: 2, colour: "comment" }]]);
});

test("every grammar loads under its name", async () => {
  for (const language of Object.keys(GRAMMARS)) {
    expect(await tokenize({ document: 3, language, from: 0, lines: [] })).toEqual([]);
  }
});

test("languages are found by name and by path", () => {
  const names = ["C++", "src/App.TSX", "a.b/Makefile", "notes", "constructor", ""];
  expect(names.map(languageOf)).toEqual(["cpp", "tsx", "make", undefined, undefined, undefined]);
});
