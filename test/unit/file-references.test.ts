import * as fc from "fast-check";
import { expect, test } from "vitest";
import { referencesIn } from "../../renderer/files/references.ts";

const found = (text: string) => referencesIn(text).map(({ path, line }) => `${path} ${line}`);

test.each([
  ["See src/app.ts:12.", "src/app.ts 12"],
  ["at run (/srv/app/main.js:3:14)", "/srv/app/main.js 3"],
  ["src/a.tsx(40,7): error TS2322", "src/a.tsx 40"],
  ['  File "my pkg/x.py", line 9, in f', "my pkg/x.py 9"],
  ["app/(shop)/[id]/página.tsx:5-9", "app/(shop)/[id]/página.tsx 5"],
  ["[my notes.md#7C1]\n40:text", "my notes.md 40"],
  ["C:\\work\\a.cs:2", "C:\\work\\a.cs 2"],
])("finds the place in %s", (text, place) => expect(found(text)).toEqual([place]));

test.each(["http://example.de:8080/a", "example.com:443", "127.0.0.1:3000", "at 12:30", "v1.2:3"])(
  "finds none in %s",
  (text) => expect(found(text)).toEqual([]),
);

test("references lie in order within their text", async () => {
  const text = fc.string({ unit: fc.constantFrom("a", ".ts", ":1", "/", " ", "[", "#7C1]", "\n", "(1,2)") });
  const inOrder = (each: string) =>
    referencesIn(each).every(({ start, end }, index, all) => start >= (all[index - 1]?.end ?? 0) && end > start);
  await fc.assert(fc.property(text, inOrder), { seed: 7, numRuns: 500 });
});
