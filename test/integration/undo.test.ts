import { chmodSync, existsSync, mkdirSync, renameSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { git, tempFolder, tempRepository } from "../support/folders.ts";
import { bash, call, numbered, replace, snapshot, startUndoable } from "../support/undo.ts";

test("undo takes back the agent's line and leaves the user's line and file; redo brings it back", async () => {
  const { turn, undo, redo, read, write, model } = await startUndoable({ files: { "a.txt": numbered(40) } });
  await turn(replace("a.txt", "line 2.", "agent"), call("read", { path: "todo.txt" }));
  write("todo.txt", "mine");
  write("a.txt", read("a.txt").replace("line 35.", "user"));
  const edited = read("a.txt");

  await undo();
  expect(read("a.txt")).toBe(numbered(40).replace("line 35.", "user"));
  expect(read("todo.txt")).toBe("mine");
  await turn();
  expect(model.requests.at(-1).raw).toContain("Changed back: a.txt");
  await redo();
  expect(read("a.txt")).toBe(edited);
});

test("an overlap is left alone until the user includes it, and even then the user's other lines stay", async () => {
  const { turn, undo, ask, read, write } = await startUndoable({ files: { "a.txt": numbered(20) } });
  await turn(replace("a.txt", "line 2.", "agent"));
  write("a.txt", read("a.txt").replace("agent", "agent and user").replace("line 15.", "user"));
  const { files, version } = await ask("undo.preview");
  expect(files).toMatchObject([{ path: "a.txt", question: "overlap" }]);
  expect(await undo()).toContain("Left alone: a.txt");
  expect(read("a.txt")).toContain("agent and user");

  write("a.txt", `${read("a.txt")}later\n`);
  await expect(undo({ version, include: ["a.txt"] })).rejects.toThrow("changed since the preview");
  await undo({ include: ["a.txt"] });
  expect(read("a.txt")).toBe(`${numbered(20).replace("line 15.", "user")}later\n`);
});

test("modes, links, folders, renames and binary files come back exactly", async () => {
  const files = {
    "ship.sh": "old\n",
    "local.conf": "old\n",
    "frozen.txt": "ice\n",
    "deep/er/x.bin": Buffer.from([0, 255, 1]),
    "é b.txt": "b",
    swap: "file",
  };
  const { turn, undo, redo, project, conversation } = await startUndoable({ files });
  for (const [path, mode] of [
    ["ship.sh", 0o750],
    ["local.conf", 0o600],
    ["frozen.txt", 0o444],
    ["deep", 0o710],
  ])
    chmodSync(join(project, path), mode);
  symlinkSync("ship.sh", join(project, "link"));
  const [start, { ino }] = [snapshot(project), statSync(join(project, "ship.sh"))];
  await turn(
    replace("ship.sh", "old", "new"),
    replace("local.conf", "old", "new"),
    replace("frozen.txt", "ice", "water"),
    call("write", { path: "made/by/tool.txt", content: "x" }),
    bash(
      "rm -rf deep local.conf frozen.txt swap; mkdir swap empty; mv 'é b.txt' swap/c; ln -sf nowhere link; chmod 700 ship.sh",
    ),
  );
  expect(conversation.results()[2].text).toContain("read-only");
  const end = snapshot(project);
  await undo();
  expect(snapshot(project)).toEqual(start);
  expect(statSync(join(project, "ship.sh")).ino).toBe(ino);
  await redo();
  expect(snapshot(project)).toEqual(end);
});

const VARIANTS = {
  CRLF: (text) => Buffer.from(text.replaceAll("\n", "\r\n")),
  "lone CR": (text) => Buffer.from(text.replaceAll("\n", "\r")),
  "a BOM and no last newline": (text) => Buffer.from(`\uFEFF${text.trimEnd()}`),
  "Latin-1": (text) => Buffer.from(`café crème\n${text}`, "latin1"),
  "UTF-16": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
};

test.each(Object.entries(VARIANTS))("a file with %s merges byte for byte", async (_name, save) => {
  const { turn, undo, read, write } = await startUndoable({ files: { "a.txt": save(numbered(9)) } });
  await turn(replace("a.txt", "line 2.", "agent"));
  write("a.txt", save(numbered(9).replace("line 2.", "agent").replace("line 3.", "user")));
  await undo();
  expect(read("a.txt")).toBe(save(numbered(9).replace("line 3.", "user")).toString("latin1"));
});

test("git's state, a newly ignored folder and a nested repository's .git stay as they are", async () => {
  const project = tempRepository({ "a.txt": "a\n", "b.txt": "b\n" });
  renameSync(tempRepository({ "n.txt": "n\n" }), join(project, "nested"));
  const { turn, undo, read, write } = await startUndoable({ project });
  await turn(bash("echo agent >> a.txt; echo agent >> nested/n.txt"));
  git(project, "commit", "-qam", "Mine");
  write("b.txt", "stashed\n");
  git(project, "stash", "-q");
  write("staged.txt", "s");
  git(project, "add", "staged.txt");
  write(".gitignore", "scratch/\n");
  mkdirSync(join(project, "scratch"));
  write("scratch/notes", "keep");
  const before = snapshot(project);
  await undo();
  expect([read("a.txt"), read("nested/n.txt")]).toEqual(["a\n", "n\n"]);
  expect(snapshot(project)).toEqual({ ...before, "a.txt": expect.anything(), "nested/n.txt": expect.anything() });
});

test("what cannot be undone is named, and lifting an ignore rule makes no file the agent's", async () => {
  const project = tempRepository({ ".gitignore": ".env\nout/\nforced.txt\n", "a.txt": "a" });
  const { turn, undo, read, write } = await startUndoable({ project });
  mkdirSync(join(project, "out"));
  for (const path of [".env", "out/mine", "forced.txt"]) write(path, "1");
  git(project, "add", "-f", "forced.txt");
  await turn(
    bash("echo 2 > .env; echo 2 > forced.txt; truncate -s 17M big; git init -q sub; touch sub/f"),
    bash("git -c user.name=T -c user.email=t@example.invalid commit -qm x; : > .gitignore"),
  );
  const report = await undo();
  for (const line of [".env: ignored", "big: over 16 MiB", ".git: git's own state", "sub: git's own state"])
    expect(report).toContain(line);
  expect(["out/mine", "forced.txt", ".env", "sub/f"].map(read)).toEqual(["1", "1", "2\n", ""]);
});

test("what the user saves between calls or during a long one is not taken for the agent's", async () => {
  const signals = tempFolder();
  const { turn, undo, ask, read, write } = await startUndoable({ files: { "a.txt": numbered(9), "b.txt": "b" } });
  const ended = turn(bash("touch first"), () => {
    write("a.txt", numbered(9).replace("line 8.", "user"));
    write("between.txt", "mine");
    return bash(
      `sed -i 's/line 1/agent/' a.txt; touch ${signals}/on; until [ -e ${signals}/off ]; do sleep 0.05; done`,
    );
  });
  await vi.waitUntil(() => existsSync(join(signals, "on")), 30_000);
  write("b.txt", "mine");
  await sleep(1100);
  writeFileSync(join(signals, "off"), "");
  await ended;
  const sources = (await ask("changes.list", { scope: "turn" })).files.map(({ path, sources }) => `${path} ${sources}`);
  expect(sources).toEqual(["a.txt bash", "b.txt uncertain", "between.txt user", "first bash"]);
  await undo();
  expect(["a.txt", "b.txt", "between.txt"].map(read)).toEqual([numbered(9).replace("line 8.", "user"), "mine", "mine"]);
});

test("eval's and a subagent's changes belong to the turn, and a hunk can be reverted and redone", async () => {
  const { turn, ask, redo, read } = await startUndoable({ files: { "a.txt": numbered(40), "old.txt": "same" } });
  await turn(
    call("eval", { language: "js", code: `(await import("node:fs")).renameSync("old.txt", "new.txt")` }),
    call("task", { tasks: [{ description: "Edit", assignment: "Edit" }] }),
    replace("a.txt", "line 2.", "two"),
    bash("sed -i 's/line 30./thirty/' a.txt"),
    "Edited.",
  );
  const scope = "turn";
  const { files } = await ask("changes.list", { scope });
  expect(files).toMatchObject([
    { path: "a.txt", sources: ["subagent"], added: 2, removed: 2 },
    { path: "new.txt", from: "old.txt", status: "renamed", sources: ["eval"] },
  ]);
  await ask("changes.revert", { scope, path: "a.txt", version: files[0].version, hunk: 1 });
  expect(read("a.txt")).toBe(numbered(40).replace("line 2.", "two"));
  expect((await ask("changes.diff", { scope, path: "a.txt" })).diff.hunks).toHaveLength(1);
  await redo();
  expect(read("a.txt")).toContain("thirty");
  await ask("changes.revert", { scope, path: "new.txt", version: files[1].version });
  expect(read("old.txt")).toBe("same");
});

test("undoing an earlier turn with its messages takes the later ones too, and redo restores both", async () => {
  const { turn, undo, redo, read, conversation } = await startUndoable({ files: { "a.txt": "0" } });
  for (const step of [1, 2, 3]) await turn(replace("a.txt", `${step - 1}`, `${step}`));
  await undo({ entryId: conversation.entries("user")[1].id, what: "both" });
  await conversation.until(() => conversation.entries("user").length === 1);
  expect(read("a.txt")).toBe("1");
  await redo();
  await conversation.until(() => conversation.entries("user").length === 3);
  expect(read("a.txt")).toBe("3");
});

test("nothing is written through a link that has taken a folder's place", async () => {
  const outside = tempFolder();
  const { turn, undo, project } = await startUndoable({ files: { "dir/a.txt": "a" } });
  await turn(bash("rm dir/a.txt"));
  renameSync(join(project, "dir"), join(project, "moved"));
  symlinkSync(outside, join(project, "dir"));
  expect(await undo()).toContain("dir/a.txt: another file or folder is in the way");
  expect(snapshot(outside)).toEqual({});
});

test("a turn that only reads leaves no checkpoint", async () => {
  const { turn, home } = await startUndoable({ files: { "a.txt": "a" } });
  await turn(call("read", { path: "a.txt" }), call("search", { pattern: "a" }));
  expect(existsSync(join(home, "checkpoints"))).toBe(false);
});

test("evidence holds for exactly the files that were tested, and a hidden exit code is no pass", async () => {
  const files = { "a.test.js": "require('node:test')('passes', () => {});", "b.js": "1" };
  const { turn, ask, write } = await startUndoable({ files });
  await turn(bash("node --test | tail -1"), bash("node --test || true"), bash("node --test 2>&1"));
  expect(await ask("changes.evidence")).toMatchObject([
    { command: "node --test 2>&1", kind: "test", exitCode: 0, changedSince: [] },
    { command: "node --test | tail -1", exitCode: undefined, changedSince: [] },
  ]);
  write("b.js", "2");
  expect((await ask("changes.evidence"))[0].changedSince).toEqual(["b.js"]);
  write("b.js", "1");
  expect((await ask("changes.evidence"))[0].changedSince).toEqual([]);
});

test("a job's changes count even after its call has returned, and a user's save meanwhile is not reverted", async () => {
  const { turn, undo, read, write, project } = await startUndoable({ files: { "a.txt": "a" } });
  const job = bash("until [ -e go ]; do sleep 0.05; done; echo job > a.txt", { background: true });
  await turn(job, async () => {
    write("go", "mine");
    await vi.waitUntil(() => read("a.txt") === "job\n", 30_000);
    return "Started.";
  });
  expect(await undo()).toContain("Left alone: go (uncertain origin");
  expect([read("a.txt"), existsSync(join(project, "go"))]).toEqual(["a", true]);
});
