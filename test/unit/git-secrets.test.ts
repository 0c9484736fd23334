import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git } from "../support/folders.ts";
import { policyScene } from "../support/policy.ts";

const { project, line } = policyScene();
const write = (path: string, text: string) => writeFileSync(join(project, path), text);
git(project, "add", "--force", ".env");
git(project, "commit", "--quiet", "--message=Add the settings");
write("README.md", "# Read me first");
git(project, "commit", "--quiet", "--all", "--message=Reword");
write(".env", "KEY=2");
write("src/util.ts", "export const a = 1;");

test.each([
  "git diff",
  "git diff HEAD~2 HEAD | head",
  "git diff --stat -p",
  "git show HEAD~1",
  "git log -p",
  "git log --graph --oneline --patch -2",
  "git grep KEY=2",
  "git grep -h KEY=1 HEAD",
  "cd src && git diff",
])("%s asks, since it would show a tracked secret", async (command) => {
  for (const trusted of [false, true]) {
    const decision = await line(command, { trusted });
    expect(decision).toMatchObject({ action: "ask", reason: "Shows .env too, which may hold secrets." });
  }
});

test.each(["git status -vv", "git reflog -p"])("%s asks, since it shows changes", async (command) =>
  expect((await line(command)).action).toBe("ask"),
);

test.each([
  "git diff src",
  "git diff --stat",
  "git diff -- . ':!*env'",
  "git show",
  "git show HEAD:.gitignore",
  "git log",
  "git log -p -1",
  "git grep export",
  "git diff no-such-branch",
])("%s runs, since it shows none", async (command) => expect((await line(command)).action).toBe("allow"));

test("the reason that the model reads holds no value from git's settings", async () => {
  const other = policyScene();
  git(other.project, "config", "credential.helper", "!echo password=hunter22");
  expect((await other.line("git status")).reason).toBe(
    "This repository has the setting credential.helper, so git may run other programs.",
  );
});
