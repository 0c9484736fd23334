import * as fc from "fast-check";
import { expect, test } from "vitest";
import { parse, stringify } from "yaml";
import { withValueAt } from "../../main/protocol/settings/fields.ts";
import { setYamlKey } from "../../main/settings/yaml-edit.ts";

const RULES = "r:\n  # first\n  - match: a # why a\n    policy: deny\n  - { match: b, policy: allow }\n";
const [A, B] = parse(RULES).r;

test.each([
  ["a value beside a comment", "a:   1   # one\nb: '007'\n", "a", 2, "a:   2   # one\nb: '007'\n"],
  ["a quoted value", "a: 'x'\n", "a", "y", "a: 'y'\n"],
  ["a word that older parsers misread", "", "a.b", "off", 'a:\n  b: "off"\n'],
  ["a new section, in the file's indent", "a:\n    b: 1\n", "c.d", 2, "a:\n    b: 1\nc:\n    d: 2\n"],
  ["a file with no last newline", "a: 1", "b", 2, "a: 1\nb: 2\n"],
  ["CRLF", "a:\r\n  b: 1 # x\r\n", "a.c", 2, "a:\r\n  b: 1 # x\r\n  c: 2\r\n"],
  ["a section that is commented out", "a: # x\n  # b: 1\nc: 1\n", "a.b", 2, "a: # x\n  b: 2\n  # b: 1\nc: 1\n"],
  ["document markers", "---\na: 1\n...\n", "b", 2, "---\na: 1\nb: 2\n...\n"],
  ["JSON", '{\n  "a": {"b": 1},\n  "c": 2\n}\n', "a.b", 3, '{\n  "a": {"b": 3},\n  "c": 2\n}\n'],
  ["an anchor that others use", "a: &x 1\nb: *x\n", "a", 2, "a: &x 2\nb: 1\n"],
  ["a merged key", "a: &x\n  k: 1\nb:\n  <<: *x\n", "b.k", 2, "a: &x\n  k: 1\nb:\n  <<: *x\n  k: 2\n"],
  ["a deletion", "a:\n  # about b\n  b: 1 # mine\nc: 2\n", "a", undefined, "# about b\n# mine\nc: 2\n"],
  ["one field of one rule", RULES, "r", [{ ...A, policy: "prompt" }, B], RULES.replace("deny", "prompt")],
  ["a rule added in the last one's style", RULES, "r", [A, B, { match: "c" }], `${RULES}  - { match: c }\n`],
  ["a rule removed", RULES, "r", [B], "r:\n  # first\n  # why a\n  - { match: b, policy: allow }\n"],
])("splices %s", (_name, text, path, value, expected) => {
  expect(setYamlKey(text, path.split("."), value)).toBe(expected);
});

test("refuses a change that would leave an alias without its anchor", () => {
  expect(() => setYamlKey("a: &x 1\nb: *x\n", ["a"], undefined)).toThrow("Edit it by hand");
});

const key = fc.constantFrom("a", "b", "c", "/my code/x.y", "7", "on");
const text = fc.oneof(
  fc.constantFrom("007", "off", "a: b", "x, [y]", "*", "$&", "two\nlines", " ", "é🙂", "- x"),
  fc.string(),
);
const { data } = fc.letrec((tie) => ({
  data: fc.oneof(
    { maxDepth: 3 },
    fc.oneof(text, fc.nat(), fc.boolean(), fc.constant(null)),
    fc.array(tie("data"), { maxLength: 3 }),
    fc.dictionary(key, tie("data"), { maxKeys: 3, noNullPrototype: true }),
  ),
}));
const style = fc.record({
  indent: fc.constantFrom(2, 4),
  indentSeq: fc.boolean(),
  collectionStyle: fc.constantFrom("any", "any", "flow"),
  lineWidth: fc.constantFrom(0, 24),
  nullStr: fc.constantFrom("null", "~"),
});

/** Adds a comment beside or above each line where that leaves the meaning alone. */
function commented(source: string): string {
  const reads = (lines: string[]) => {
    try {
      return JSON.stringify(parse(lines.join("\n")));
    } catch {
      return undefined;
    }
  };
  const lines = source.split("\n");
  const meaning = reads(lines);
  for (const [index, line] of lines.entries()) {
    lines[index] = index % 2 ? `# note ${index}.\n${line}` : `${line} # note ${index}.`;
    if (reads(lines) !== meaning) lines[index] = line;
  }
  return lines.join("\n");
}

test("any change to any file reads back as asked, and keeps every comment and line ending", async () => {
  const file = fc.dictionary(key, data, { maxKeys: 4, noNullPrototype: true });
  const path = fc.array(key, { minLength: 1, maxLength: 3 });
  const value = fc.option(data, { nil: undefined });
  await fc.assert(
    fc.property(file, style, fc.constantFrom("\n", "\r\n"), path, value, (content, options, ending, keys, wanted) => {
      const before = commented(stringify(content, options)).replaceAll("\n", ending);
      const after = setYamlKey(before, keys, wanted);
      expect(parse(after) ?? {}).toEqual(withValueAt(parse(before), keys, wanted));
      expect(after.match(/# note \d+\./g)?.sort()).toEqual(before.match(/# note \d+\./g)?.sort());
      expect(after.replaceAll(ending, "")).not.toMatch(/[\r\n]/);
    }),
    { seed: 6, numRuns: 300 },
  );
});
