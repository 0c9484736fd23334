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
  ["bash", { command: "test -t 1 && echo on-a-$(echo terminal)" }, /on-a-terminal/],
  ["bash", { command: "true && (cd . && touch forbidden)" }, /rule/i],
  ["eval", { language: "js", code: "[6 * 7, process.getuid()].join()" }, /42,65534/],
  ["eval", { language: "py", code: "6 * 7" }, /42/],
  ["write", { path: "broken.py", content: "def (:\n" }, /syntax|parse/i],
  ["read", { path: "notes.asar" }, /only text/],
  ["render_mermaid", { mermaid: "graph LR\n  Left --> Right" }, /Left[^\n]+Right/],
];

export const SETTINGS = { tools: { approvalMode: "auto", commands: [{ match: "touch forbidden", policy: "deny" }] } };
export const SCRIPT = [...PROBES.map(([name, input]) => ({ calls: [{ name, input }] })), ...FIXING_MODEL];

export function failedProbes(model): string[] {
  return PROBES.flatMap(([name, , expected], index) => {
    const result = model.requests[index + 1]?.lastResult;
    return expected.test(result) ? [] : [`${name}: ${result}`];
  });
}
