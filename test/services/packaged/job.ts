import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BROKEN, FIXING_MODEL, failingRepository } from "../../support/main-job.ts";

export const AS_NOBODY = ["setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"];

export const giveToNobody = (...folders: string[]) => execFileSync("chown", ["-R", "65534:65534", ...folders]);

export function project() {
  const folder = failingRepository();
  writeFileSync(join(folder, "notes.asar"), "only text\n");
  return { folder, isFixed: () => readFileSync(join(folder, "sum.mjs"), "utf8") !== BROKEN };
}

/** Each call needs a part that a package could lack, and is paired with what its result must hold. */
const PROBES: [string, object, RegExp][] = [
  ["search", { pattern: "return a" }, /sum\.mjs/],
  // The rules let this line through only once it has been parsed into its commands.
  ["bash", { command: "test -t 1 && (echo on a terminal)" }, /^on a terminal/],
  ["eval", { language: "js", code: "[6 * 7, process.getuid()].join()" }, /42,65534/],
  ["eval", { language: "py", code: "6 * 7" }, /42/],
  ["write", { path: "one.py", content: "x = 1\n" }, /Wrote/],
  ["write", { path: "one.py", content: "def (:\n" }, /syntax|parse/i],
  ["read", { path: "notes.asar" }, /only text/],
];

const commands = ["test *", "echo *", "node --test"].map((match) => ({ match, policy: "allow" }));
export const SETTINGS = { tools: { approval: { edit: "allow", write: "allow", eval: "allow" }, commands } };
export const SCRIPT = [...PROBES.map(([name, input]) => ({ calls: [{ name, input }] })), ...FIXING_MODEL];

export function failedProbes(model): string[] {
  return PROBES.flatMap(([name, , expected], index) => {
    const result = model.requests[index + 1]?.lastResult;
    return expected.test(result) ? [] : [`${name}: ${result}`];
  });
}
