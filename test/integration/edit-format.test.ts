import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { fileTools, headerOf } from "../support/file-tools.ts";

const ABCD = "a\nb\nc\nd\n";

async function patch(body: string, content = ABCD, name = "f.txt") {
  const tools = fileTools({ [name]: content });
  const text = await tools.edit(await tools.open(name), body).catch((error) => `Refused: ${error.message}`);
  return { text, after: tools.onDisk(name) };
}

test.each([
  ["replaces a line", "2:\n+B", "a\nB\nc\nd\n"],
  ["replaces several", "2-3:\n+X", "a\nX\nd\n"],
  ["inserts before and after", "2:\n+<\n^2\n+>", "a\n<\nb\n>\nc\nd\n"],
  ["inserts at both ends", "EOF:\n+z\nBOF:\n+0", "0\na\nb\nc\nd\nz\n"],
  ["deletes", "2-3:-", "a\nd\n"],
  ["deletes everything", "1-4:-", ""],
  ["blanks", "2:", "a\n\nc\nd\n"],
  ["moves lines", "1-2:-\nEOF:\n^1-2", "c\nd\na\nb\n"],
  ["keeps numbers fixed while earlier blocks grow", "1:\n+1\n+2\n+3\n3:\n+C", "1\n2\n3\nb\nC\nd\n"],
  ["takes all after + literally", "2:\n+^1\n++\n+3:-\n+[f#ABC]\n+@@\n+", "a\n^1\n+\n3:-\n[f#ABC]\n@@\n\nc\nd\n"],
  ["reads a patch sent with CRLF", "2:\r\n+B\r\n", "a\nB\nc\nd\n"],
])("a patch %s", async (_, body, expected) => {
  const { text, after } = await patch(body);
  expect(after).toBe(expected);
  expect(text).not.toContain("Warning");
});

test.each([
  ["a bare body, empty lines included", "2:\nx\n\ny", "a\nx\n\ny\nc\nd\n", "literal text"],
  ["a lone dash", "2-3:\n-", "a\nd\n", "read as a delete"],
  ["a rowless block over a concrete one", "2-3:\n2:\n+B", "a\nB\nc\nd\n", "ignored"],
  ["several blanked lines", "2:\n3:", "a\n\n\nd\n", "To delete"],
])("recovers with a warning from %s", async (_, body, expected, warning) => {
  const { text, after } = await patch(body);
  expect(after).toBe(expected);
  expect(text).toMatch(new RegExp(`Warning: Patch line 2 .*${warning}`));
});

test.each([
  ["overlapping blocks", "1-2:\n+x\n2-3:\n+y", /line 4.*Join them/],
  ["one range twice", "2:\n+x\n2:\n+y", /line 4.*Join them/],
  ["a backward range", "3-2:\n+x", /line 2.*Write 2-3/],
  ["line 0", "0:\n+x", /line 2.*BOF/],
  ["a line past the end", "9:\n+x", /line 2.*ends at line 4/],
  ["a huge repeat", "1:\n^1-99999999999999999999", /line 2.*ends at line 4/],
  ["text after the colon", "2:B", /line 2.*next row/],
  ["a delete at an edge", "EOF:-", /line 2.*no lines to delete/],
  ["a delete with rows", "2:-\n+x", /line 3.*takes no rows/],
  ["mixed rows", "2:\n+x\ny", /line 4.*"\+TEXT"/],
  ["removed rows", "2:\n-b\n+B", /line 3.*no "-" rows/],
  ["a row without a block", "+x", /line 2.*expected a block/],
  ["a unified diff", "@@ -1 +1 @@\n-a\n+b", /line 2.*another patch format/],
  ["text that could be a block", "1:\nx\n3:", /line 4.*a block or more text/],
  ["a change of nothing", "2:\n+b", /changes nothing/],
])("refuses %s, naming the line and the mend", async (_, body, message) => {
  const { text, after } = await patch(body);
  expect(text).toMatch(/^Refused/);
  expect(text).toMatch(message);
  expect(after).toBe(ABCD);
});

test("the prompt's examples do what it says", async () => {
  const prompt = readFileSync(new URL("../../resources/prompts/edit.md", import.meta.url), "utf8");
  expect(prompt).toMatch(/^[\n -~]+$/);
  const [given, ...examples] = Array.from(prompt.matchAll(/^\[pet\.py#7C1\]\n((?:.+\n)+)/gm), ([, body]) => body);
  const results = [];
  for (const body of examples) results.push(await patch(body, given.replace(/^\d+:/gm, ""), "pet.py"));
  const feed = 'feed(\n    "rice",\n)\n';
  expect(results.map(({ after }) => after)).toEqual([
    'NAME = "Bella"\nAGE = 3\nwalk()\nsleep()\n',
    `KIND = "dog"\nNAME = "Rex"\nAGE = 3\nLEGS = 4\n${feed}walk()\n`,
    'NAME = "Rex"\n\n',
    `NAME = "Rex"\nAGE = 3\nLEGS = 4\n${feed}`,
    'NAME = "Rex"\nAGE = 3\nfeed("fish")\n)\n',
  ]);
  expect(results.map(({ text }) => text.includes("Warning"))).toEqual([false, false, false, false, true]);
});

test("a result's tag and numbers serve the next edit", async () => {
  const tools = fileTools({ f: ABCD });
  const result = await tools.edit(await tools.open("f"), "1:", "+x", "+y");
  expect(result).toMatch(/^\[f#\w{3}\]\n\*1:x\n\*2:y\n 3:b\n 4:c$/);
  await tools.edit(headerOf(result), "5:", "+D");
  expect(tools.onDisk("f")).toBe("x\ny\nb\nc\nD\n");
});

test("one patch changes several files and creates another", async () => {
  const tools = fileTools({ a: "1\n", b: "2\n" });
  await tools.edit(await tools.open("a"), "1:", "+A", await tools.open("b"), "1:-", "[new/c]", "BOF:", "+C");
  expect(["a", "b", "new/c"].map(tools.onDisk)).toEqual(["A\n", "", "C\n"]);
});

test("lines that were not shown, or were cut short, cannot be replaced", async () => {
  const tools = fileTools({ f: `a\n${"x".repeat(2000)}\nc\nd\n` });
  const header = await tools.open("f:1-2");
  await expect(tools.edit(header, "2-3:-")).rejects.toThrow("not shown line 3");
  await expect(tools.edit(header, "1:", "^4")).rejects.toThrow("not shown line 4");
  await expect(tools.edit(header, "2:", "+x")).rejects.toThrow("only the start of line 2");
  await tools.read("f:2+1:raw");
  await tools.edit(header, "2:", "+x");
  expect(tools.onDisk("f")).toBe("a\nx\nc\nd\n");
});

describe("syntax", () => {
  test("a doubled closing line is written as sent, and flagged with its context", async () => {
    const { text, after } = await patch("2:\n+  run();\n+}", "if (ok) {\n  go();\n}\n", "a.js");
    expect(after).toBe("if (ok) {\n  run();\n}\n}\n");
    expect(text).toMatch(/\*3:}\n 4:}\nWarning: a\.js parsed before this change and no longer does/);
  });

  test("a nested block that ends like its neighbour is left alone", async () => {
    const { text, after } = await patch("2:\n+if (b) {\n+  run();\n+}", "if (ok) {\n  go();\n}\n", "a.js");
    expect(after).toBe("if (ok) {\nif (b) {\n  run();\n}\n}\n");
    expect(text).not.toContain("Warning");
  });

  test.each([
    ["a.json", '{"a": 1}', '{"a": 2}', '{"a": 2,}'],
    ["tsconfig.json", '{"a": 1} // note', '{"a": 2} // note', '{"a": 2 // note'],
    ["a.yml", "a: [1]", "a: [2]", "a: [2"],
    ["a.ts", "let a: number;", "let a = <T>b;", "let a: = 1;"],
    ["a.tsx", "<a />;", "<b />;", "<b>;"],
    ["a.py", "def f(): pass", "import unused", "def f(:"],
  ])("%s is checked", async (name, before, valid, broken) => {
    expect((await patch(`1:\n+${valid}`, `${before}\n`, name)).text).not.toContain("Warning");
    expect((await patch(`1:\n+${broken}`, `${before}\n`, name)).text).toContain("no longer does");
    expect((await patch(`1:\n+${broken} `, `${broken}${name === "a.json" ? "{" : ""}\n`, name)).text).not.toContain(
      "Warning",
    );
  });
});

describe("replace", () => {
  const replace = (tools, old, text, all = undefined) => tools.call("replace", { path: "f", old, new: text, all });

  test("needs one match, or all, and takes both texts literally", async () => {
    const tools = fileTools({ f: "a.b a.b\naxb\n" });
    await expect(replace(tools, "a.b", "c")).rejects.toThrow("occurs 2 times");
    await replace(tools, "a.b", "$&", true);
    expect(tools.onDisk("f")).toBe("$& $&\naxb\n");
  });

  test("matches across CRLF and keeps it", async () => {
    const tools = fileTools({ f: "a\r\nb\r\nc\nd" });
    await replace(tools, "a\nb", "a\nx\ny");
    expect(tools.onDisk("f")).toBe("a\r\nx\r\ny\r\nc\nd");
  });

  test("quotes a tab-indented line that spaces missed, and its anchor keeps the tab", async () => {
    const tools = fileTools({ f: "pack:\n\ttar cf a.tar src\n" });
    await expect(replace(tools, "    tar cf a.tar src", "x")).rejects.toThrow("2:→tar cf a.tar src");
    expect(await tools.read("f")).toContain("\n2:\ttar cf");
    await tools.edit(await tools.open("f"), "2:", "+\ttar cf b.tar src");
    expect(tools.onDisk("f")).toBe("pack:\n\ttar cf b.tar src\n");
  });
});

test("write names one read that shows all of what is still unseen", async () => {
  const tools = fileTools({ f: "a\nb\nc\nd\ne\n" });
  const write = () => tools.call("write", { path: "f", content: "new\n" });
  await tools.read("f:2-2,5-5");
  await expect(write()).rejects.toThrow("Read f:1-4 first");
  await tools.read("f:1-4");
  await write();
  expect(tools.onDisk("f")).toBe("new\n");
});

test("write replaces only what the model has read in full and as it is now", async () => {
  const tools = fileTools({ f: ABCD });
  const write = () => tools.call("write", { path: "f", content: "new\n" });
  await expect(write()).rejects.toThrow("have not read it");
  await tools.read("f:1-2");
  await expect(write()).rejects.toThrow("Read f:3-4 first");
  await tools.read("f");
  tools.save("f", "mine\n");
  await expect(write()).rejects.toThrow("changed since you read it");
  expect(tools.onDisk("f")).toBe("mine\n");
  await tools.read("f");
  await write();
  expect(tools.onDisk("f")).toBe("new\n");
});

test.each([
  ["both", ["edit", "replace"]],
  ["hashline", ["edit"]],
  ["replace", ["replace"]],
])("edit.mode %s offers %j", (mode, expected) => {
  const names = fileTools({}, { settings: { edit: { mode } } }).tools.map(({ name }) => name);
  expect(names.filter((name) => name === "edit" || name === "replace")).toEqual(expected);
});
