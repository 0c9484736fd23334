import { spawnSync } from "node:child_process";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { tempFolder } from "../support/folders.ts";
import { deny, policyScene } from "../support/policy.ts";

const SYNTAX =
  "; && | & ( ) $( ` ' \" \\ # $ ${x:- } { <( $' = x ! <<E <<'E' <<-E <<< E $(( )) [[ ]] - time eval".split(" ");
const WORDS = ["echo ", "echo a", "mark", " mark ", "mark\n", " ", "\n", "\nE\n", "\t", "\r", "\\\n"];

// The lines can start no program: `mark` is a function that only prints, and PATH is empty.
test("whenever bash itself would run a denied command, the line is not allowed", async () => {
  const { line } = policyScene();
  const token = fc.oneof(fc.constantFrom(...SYNTAX), fc.constantFrom(...WORDS));
  const lines = await fc.sample(fc.array(token, { minLength: 2, maxLength: 10, size: "max" }), {
    seed: 1,
    numRuns: 5000,
  });
  const allowed = [];
  for (const command of new Set(lines.map((tokens) => tokens.join("")).filter((text) => text.includes("mark")))) {
    const { action } = await line(command, { mode: "auto", commands: [deny("mark *")] });
    if (action === "allow") allowed.push(command);
  }

  const script = `PATH=; mark() { printf '%s\\0' "$LINE" >&9; }
    while IFS= read -r -d '' LINE; do (eval "$LINE"; wait) </dev/null 9>&1 >/dev/null 2>&1; done; LINE=control; mark 9>&1`;
  const input = allowed.map((command) => `${command}\0`).join("");
  const { stdout } = spawnSync("bash", ["-c", script], { input, cwd: tempFolder(), encoding: "utf8", timeout: 60_000 });
  expect(allowed.length).toBeGreaterThan(100);
  expect(stdout.split("\0")).toEqual(["control", ""]);
});
