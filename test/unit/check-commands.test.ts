import { expect, test } from "vitest";
import { readCommand } from "../../main/checkpoints/commands.ts";

test.each([
  ["npm test", "test"],
  ["cd app && CI=1 npx vitest run > out.log 2>&1", "test"],
  ["python3 -m pytest -q && echo ok", "test"],
  ["echo start; cargo clippy", "lint"],
  ["npm run build:main", "build"],
  ["npm test || tail log", undefined],
  ["true || npm test | tail", undefined],
  ["npm test || true", undefined],
  ["npm test; echo done", undefined],
  ["npm test\necho done", undefined],
  ["true || npm test", undefined],
  ["! npm test", undefined],
  ["npm test &", undefined],
  ["if npm test; then echo ok; fi", undefined],
  ["echo $(npm test)", undefined],
  ["exit 0; npm test", undefined],
  ["pytest --version", undefined],
  ["echo npm test", undefined],
])("%j is evidence of the kind %s", async (line, kind) => {
  expect((await readCommand(line, "/project", "/project")).check?.kind).toBe(kind);
});

test.each(["npm test | tail", "cd app && pytest -q 2>&1 | grep -v PASS | tail -40", "cargo test |& tee log"])(
  "%j ran a test, but its exit code is not the test's",
  async (line) => {
    expect((await readCommand(line, "/project", "/project")).check).toMatchObject({ kind: "test", piped: true });
  },
);
