import { tempRepository } from "./folders.ts";

export const PROMPT = "The sum test fails. Fix it.";
export const ANSWER = "Fixed: `sum` subtracted. The test passes now.";

const source = (operator: string) => `export function sum(a, b) {\r\n  return a ${operator} b;\r\n}\r\n`;
export const BROKEN = source("-");
export const FIXED = source("+");

export const failingRepository = () =>
  tempRepository({
    "sum.mjs": BROKEN,
    "sum.test.mjs": `import assert from "node:assert";
import test from "node:test";
import { sum } from "./sum.mjs";
test("adds", () => assert.equal(sum(2, 3), 5));
`,
  });

/** Reads, edits by the tag that it was shown, runs the test, and claims success only if it saw it. */
export const FIXING_MODEL = [
  { reasoning: "The source first.", calls: [{ name: "read", input: { path: "sum.mjs" } }] },
  ({ lastResult }) => ({
    text: "It subtracts.",
    calls: [{ name: "edit", input: { input: `${/\[sum\.mjs#\w+\]/.exec(lastResult)[0]}\n2:\n+  return a + b;` } }],
    chunkSize: 7,
  }),
  { calls: [{ name: "bash", input: { command: "node --test" } }] },
  ({ lastResult }) =>
    /pass 1/.test(lastResult) && /fail 0/.test(lastResult) ? ANSWER : `Still failing: ${lastResult}`,
];
