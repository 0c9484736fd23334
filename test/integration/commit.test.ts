import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { git, tempFolder, writeIn } from "../support/folders.ts";
import { addHook, numberedLines, repositoryWith, signedIn } from "../support/git.ts";
import { reviewing } from "../support/git-host.ts";
import { isAlive } from "../support/processes.ts";

const TEXT = numberedLines(40);
const edited = (...lines: number[]) =>
  lines.reduce((text, line) => text.replace(`line ${line}\n`, `new ${line}\n`), TEXT);
const KEY = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
const PATIENCE = { timeout: 20_000 };

test("picked files and hunks go in, and what was staged stays staged", async () => {
  const project = repositoryWith({ "a.txt": TEXT, "other.txt": "o\n", "gone.txt": "g\n", "old.txt": "moved\n" });
  const { write, commit, git, read } = await reviewing(project);
  write({ "a.txt": edited(2), "other.txt": "staged\n" });
  git("add", ".");
  write({ "a.txt": edited(2, 20, 38), "other.txt": "working\n", "-n ew.txt": "n\n", "intended.txt": "i\n" });
  git("add", "--intent-to-add", "intended.txt");
  rmSync(join(project, "gone.txt"));
  renameSync(join(project, "old.txt"), join(project, "moved.txt"));

  const picks = { "a.txt": [1], "-n ew.txt": "all", "gone.txt": "all", "moved.txt": "all", "intended.txt": "all" };
  expect(await commit(picks)).toMatchObject({ kind: "committed", subject: "Change it", notes: [] });
  expect(git("ls-tree", "--name-only", "HEAD")).toBe("-n ew.txt\na.txt\nintended.txt\nmoved.txt\nother.txt\n");
  expect([git("show", "HEAD:a.txt"), git("show", "HEAD:other.txt")]).toEqual([edited(20), "o\n"]);
  expect([git("show", ":a.txt"), git("show", ":other.txt")]).toEqual([edited(2, 20), "staged\n"]);
  expect([read("a.txt"), git("status", "--short")]).toEqual([edited(2, 20, 38), "MM a.txt\nMM other.txt\n"]);

  await commit({ "other.txt": "staged" });
  expect([git("show", "HEAD:other.txt"), git("status", "--short")]).toEqual(["staged\n", "MM a.txt\n M other.txt\n"]);
});

test("staged lines that went in are done with, and a staged version that did not is kept", async () => {
  const { write, commit, git } = await reviewing(repositoryWith({ "grown.txt": "a\n", "redone.txt": "a\n" }));
  write({ "grown.txt": "a\nb\n", "redone.txt": "staged\n" });
  git("add", ".");
  write({ "grown.txt": "a\nb\nc\n", "redone.txt": "working\n" });
  const { notes } = await commit({ "grown.txt": "all", "redone.txt": "all" });
  expect(notes).toEqual([expect.stringMatching(/redone\.txt.*still staged/)]);
  expect([git("status", "--short"), git("show", ":redone.txt")]).toEqual(["MM redone.txt\n", "staged\n"]);
});

test("the first commit can be made from a subfolder, and a hunk of a CRLF file is stored as git would", async () => {
  const top = tempFolder({ "app/a.txt": TEXT, "app/.gitattributes": "* text=auto\n", "outside.txt": "x\n" });
  git(top, "init", "--quiet");
  git(signedIn(top), "add", "outside.txt");
  const { write, commit } = await reviewing(join(top, "app"));
  await commit({ "a.txt": "all", ".gitattributes": "all" });
  expect(git(top, "status", "--short")).toBe("A  outside.txt\n");
  write({ "a.txt": edited(2, 38).replaceAll("\n", "\r\n") });
  await commit({ "a.txt": [0] });
  expect(git(top, "show", "HEAD:app/a.txt")).toBe(edited(2));
});

test("a failing hook leaves the index as it was, and its output is bounded", async () => {
  const project = repositoryWith({ "a.txt": "a\n", "b.txt": "b\n" });
  addHook(project, "pre-commit", 'git add b.txt; seq 100000; printf "\\033[31m$FROM_PROFILE\\033[0m\\n"; exit 1');
  const environment = { HOME: tempFolder({ ".bash_profile": "export FROM_PROFILE=lint-failed\n" }) };
  const { write, commit, git, read } = await reviewing(project, { environment });
  write({ "a.txt": "staged\n" });
  git("add", "a.txt");
  write({ "a.txt": "working\n", "b.txt": "changed\n" });
  const index = read(".git/index");
  const { kind, output } = await commit({ "a.txt": "all" });
  expect([kind, output.length < 30_000]).toEqual(["failed", true]);
  expect(output).toMatch(/^\[Earlier output.*\n100000\nlint-failed$/s);
  expect([read(".git/index"), git("rev-list", "--count", "HEAD")]).toEqual([index, "1\n"]);
});

test("what hooks change goes in, and the commit is signed", async () => {
  const project = repositoryWith({ "a.txt": "a\n" });
  const key = join(tempFolder(), "key");
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);
  const signing = { "gpg.format": "ssh", "user.signingKey": key, "commit.gpgSign": "true" };
  for (const setting of Object.entries(signing)) git(project, "config", ...setting);
  addHook(project, "pre-commit", "echo formatted > a.txt; git add a.txt");
  addHook(project, "commit-msg", 'printf "\\nChecked: yes\\n" >> "$1"');
  const { write, commit } = await reviewing(project);
  write({ "a.txt": "messy\n" });
  await commit({ "a.txt": "all" }, { message: "#1 $(x) `y` é\n" });
  expect(git(project, "cat-file", "commit", "HEAD")).toMatch(/SSH SIGNATURE.*\n#1 \$\(x\) `y` é\n\nChecked: yes\n$/s);
  expect([git(project, "show", "HEAD:a.txt"), git(project, "status", "--short")]).toEqual(["formatted\n", ""]);
});

test.each([
  ["pre-commit", "cancelled", " M a.txt\n"],
  ["post-commit", "committed", ""],
])("cancelling a slow %s hook ends it, and the commit counts as %s", async (hook, kind, status) => {
  const project = repositoryWith({ "a.txt": "a\n" });
  addHook(project, hook, "sleep 600 & echo $!; wait");
  const { ask, write, commit, git } = await reviewing(project);
  write({ "a.txt": "b\n" });
  const outcome = commit({ "a.txt": "all" });
  const pid = Number(await vi.waitUntil(() => ask("git.progress"), PATIENCE));
  await expect(commit({ "a.txt": "all" })).rejects.toThrow("already under way");
  await ask("git.cancel");
  expect([(await outcome).kind, isAlive(pid), git("status", "--short")]).toEqual([kind, false, status]);
  expect(await ask("git.progress")).toBeNull();
});

test("an untrusted folder asks before its hooks run, and a secret is asked about too", async () => {
  const project = repositoryWith({ "a.ts": "a\n" });
  addHook(project, "pre-commit", "touch .git/ran");
  const { write, commit } = await reviewing(project, { trusted: false });
  write({ "a.ts": `const key = "${KEY}";\n`, ".env": "A=1\n", "b.ts": "const token = parse(utf8);\n" });
  const picks = { "a.ts": "all", ".env": "all", "b.ts": "all" };
  const first = await commit(picks);
  expect(first).toMatchObject({ about: "programs", items: ["the hook .git/hooks/pre-commit"] });
  const second = await commit(picks, { accepted: [first.token] });
  expect(second.items).toEqual([".env is the kind of file that holds secrets", "a.ts seems to hold a key or password"]);
  expect(existsSync(join(project, ".git/ran"))).toBe(false);
  expect((await commit(picks, { accepted: [first.token, second.token] })).kind).toBe("committed");
  expect(existsSync(join(project, ".git/ran"))).toBe(true);
});

test("a file that changed after it was picked is not committed", async () => {
  const { ask, write, picks } = await reviewing(repositoryWith({ "a.txt": "a\n" }));
  write({ "a.txt": "b\n" });
  const seen = await picks({ "a.txt": "all" });
  write({ "a.txt": "c\n" });
  await expect(ask("git.commit", { picks: seen, message: "x" })).rejects.toThrow("has changed since it was shown");
});

test("a merge is concluded with all that it staged, once its conflicts are picked", async () => {
  const project = repositoryWith({ "a.txt": "a\n", "ours.txt": "a\n" });
  for (const [branch, start] of [
    ["side", "main"],
    ["trunk", "main"],
  ]) {
    git(project, "checkout", "--quiet", "-b", branch, start);
    writeIn(project, { "a.txt": `${branch}\n`, "ours.txt": `${branch}\n`, [`${branch}.txt`]: "new\n" });
    git(project, "add", ".");
    git(project, "commit", "--quiet", "--message=Diverge");
  }
  expect(() => git(project, "merge", "side")).toThrow();
  const { ask, write, commit, changedLines } = await reviewing(project);
  write({ "ours.txt": "trunk\n" });
  expect(await ask("git.changes")).toMatchObject({
    concluding: "merge",
    files: [
      { path: "a.txt", conflicted: true },
      { path: "ours.txt", status: "modified", conflicted: true },
      { path: "side.txt", staged: "all" },
    ],
  });
  expect(await changedLines("a.txt")).toContain("+<<<<<<< HEAD");
  await expect(commit({ "a.txt": "all" })).rejects.toThrow("ours.txt is in conflict");
  const both = { "a.txt": "all", "ours.txt": "all" };
  expect((await commit(both)).items).toEqual(["a.txt has conflict markers"]);
  write({ "a.txt": "both\n" });
  await commit(both);
  expect(["HEAD:side.txt", "HEAD:a.txt", "HEAD^2:a.txt"].map((name) => git(project, "show", name))).toEqual([
    "new\n",
    "both\n",
    "side\n",
  ]);
  expect(git(project, "status", "--short")).toBe("");
});

test("a draft is written by the small model from the picks and the log, without secrets", async () => {
  const project = repositoryWith({ "a.txt": TEXT, ".env": "SITE=private-one\n".repeat(9) });
  git(project, "commit", "--quiet", "--allow-empty", "--message=fix(core): earlier style");
  const settings = { modelRoles: { default: "test/large", smol: "test/small" } };
  const { ask, write, picks, model } = await reviewing(project, { settings, script: ["```\nfix(a): renew\n```"] });
  git(project, "mv", ".env", "site.txt");
  write({
    "a.txt": edited(2, 38),
    "site.txt": `${"SITE=private-one\n".repeat(9)}B=2\n`,
    id_rsa: "private-two\n",
    "k.ts": `use("${KEY}")\n`,
  });
  const index = readFileSync(join(project, ".git/index"));
  const picked = await picks({ "a.txt": [0], "site.txt": "all", id_rsa: "all", "k.ts": "all" });
  expect(model.requests).toEqual([]);
  expect(await ask("git.draftMessage", { picks: picked })).toBe("fix(a): renew");
  const sent = JSON.stringify(model.requests[0].body);
  for (const wanted of ['"small"', "fix(core): earlier style", "+new 2", "A id_rsa"]) expect(sent).toContain(wanted);
  for (const unwanted of ["new 38", "private-", KEY]) expect(sent).not.toContain(unwanted);
  expect(readFileSync(join(project, ".git/index"))).toEqual(index);
});

test("the model is told of a commit, and the user is not spoken of as a third person", async () => {
  const { write, commit, conversation, model } = await reviewing(repositoryWith({ "a.txt": "a\n" }), {
    script: ["Ok."],
  });
  write({ "a.txt": "b\n" });
  const { hash } = await commit({ "a.txt": "all" }, { conversationId: conversation.id });
  await conversation.turn("Go on");
  expect(conversation.entries("notice")).toMatchObject([{ text: `You made commit ${hash}, "Change it".` }]);
  expect(JSON.stringify(model.requests[0].body)).toContain(`The user made commit ${hash}`);
});
