import { renameSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "../folders.ts";
import { repositoryWith } from "../git.ts";

const FILES = {
  "AGENTS.md": "Amounts are whole cents. Run the tests after every change.\n",
  "package.json": '{ "type": "module", "scripts": { "test": "node --test --test-reporter=spec" } }\n',
  ".gitignore": ".env\n",
  ".env": "PORT=4000\n",
  "src/split.js": `/** Splits an amount in cents between people. */
export function split(cents, people) {
  const share = Math.floor(cents / people);
  return Array.from({ length: people }, () => share);
}

/** What each person owes the one who paid. */
export function debts(bill) {
  const { cents, payer, people } = bill;
  const shares = split(cents, people.length);
  return people
    .map((name) => ({ name, owes: shares[0] }))
    .filter(({ name }) => name !== payer);
}
`,
  "src/format.js": `export const format = (cents) => \`$\${(cents / 100).toFixed(2)}\`;\n`,
  "test/split.test.js": `import assert from "node:assert/strict";
import test from "node:test";
import { split } from "../src/split.js";

test("splits evenly", () => assert.deepEqual(split(900, 3), [300, 300, 300]));
`,
};

/** A small repository whose `split` loses a cent. */
export function projectNamed(name: string, more = {}) {
  const folder = join(tempFolder(), name);
  renameSync(repositoryWith({ ...FILES, ...more }), folder);
  return folder;
}

export const call = (name: string, input: object) => ({ name, input });
export const bash = (command: string, more = {}) => call("bash", { command, ...more });

export const PROMPT = "Splitting $10 three ways loses a cent. Fix it.";
export const READS = [call("read", { path: "test/split.test.js" }), call("read", { path: "src/split.js" })];
export const RUN_TESTS = bash("npm test --silent");

export const FIX = call("replace", {
  path: "src/split.js",
  old: "  return Array.from({ length: people }, () => share);",
  new: `  const extra = cents % people;
  return Array.from({ length: people }, (_, place) =>
    place < extra ? share + 1 : share,
  );`,
});

export const FIX_CALLER = call("replace", {
  path: "src/split.js",
  old: "(name) => ({ name, owes: shares[0] })",
  new: "(name, place) => ({ name, owes: shares[place] })",
});

export const NEW_TEST = call("replace", {
  path: "test/split.test.js",
  old: "[300, 300, 300]));",
  new: '[300, 300, 300]));\ntest("never loses a cent", () => assert.deepEqual(split(1000, 3), [334, 333, 333]));',
});

export const SUMMARY = `## The shares now add up

\`split\` rounded each share **down** and dropped the rest. The leftover cents now go to the first people in line (src/split.js:4).

| Amount | People | Before | After |
| -- | --: | -- | -- |
| $10.00 | 3 | 333, 333, 333 | 334, 333, 333 |
| $0.05 | 2 | 2, 2 | 3, 2 |

\`\`\`js
const shares = split(1000, 3); // [334, 333, 333]
\`\`\`

- Both tests pass.
- Refunds use the same function: see [largest remainder](https://example.com/remainders).

> Negative amounts are not covered yet.`;
