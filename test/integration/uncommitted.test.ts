import {
  chmodSync,
  existsSync,
  readlinkSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { git, tempFolder, writeIn } from "../support/folders.ts";
import { addHook, gitFolderState, numberedLines, repositoryWith } from "../support/git.ts";
import { reviewing } from "../support/git-host.ts";
import { startHost } from "../support/host.ts";

const TEXT = numberedLines(30);
const twice = (text: string) => text.replace("line 2", "second").replace("line 25", "late");

test("every kind of change is listed, reverted and put back, and none of that writes in .git", async () => {
  const odd = ['-a "b"\t*[x].txt', "new\nline é 日本.txt", ":(glob)x"];
  const project = repositoryWith({
    ...Object.fromEntries(odd.map((name) => [name, `${name}\n`])),
    ...{ "dir/gone.txt": "gone\n", "moved.txt": "moved\n", "staged.txt": TEXT, "run.sh": "true\n", swap: "file\n" },
    ...{ "image.png": Buffer.from([0, 1]), "touched.bin": Buffer.from([0, 2]), ".gitignore": "*.log\n" },
  });
  const at = (path: string) => join(project, path);
  const { write, files, summary, changedLines, revert, restore } = await reviewing(project);
  git(project, "mv", "staged.txt", "renamed.txt");
  write(Object.fromEntries(odd.map((name) => [name, "other\n"])));
  write({ "image.png": Buffer.from([0, 9]), "deep/new.txt": "a\nb", "x.log": "", "renamed.txt": twice(TEXT) });
  rmSync(at("dir"), { recursive: true });
  renameSync(at("moved.txt"), at("there.txt"));
  chmodSync(at("run.sh"), 0o750);
  rmSync(at("swap"));
  symlinkSync("run.sh", at("swap"));
  utimesSync(at("touched.bin"), 1, 1);
  const before = gitFolderState(project);

  const listed = await files();
  expect(await summary()).toEqual([
    ...[`modified ${odd[0]}`, `modified ${odd[2]}`, "added deep/new.txt", "deleted dir/gone.txt", "modified image.png"],
    ...[`modified ${odd[1]}`, "renamed staged.txt renamed.txt", "modified run.sh", "modified swap"],
    "renamed moved.txt there.txt",
  ]);
  expect(Object.fromEntries(listed.map((file) => [file.path, file]))).toMatchObject({
    "deep/new.txt": { added: 2 },
    "image.png": { binary: true },
    "renamed.txt": { added: 2, removed: 2, staged: "part" },
    "run.sh": { mode: { from: 0o644, to: 0o755 } },
    swap: { link: true },
  });
  expect(await changedLines(odd[0])).toEqual([`-${odd[0]}`, "+other"]);
  expect(await changedLines("swap")).toEqual(["-file", "+run.sh"]);
  expect(await changedLines("renamed.txt")).toEqual(["-line 2", "+second", "-line 25", "+late"]);

  for (const { path } of listed) await revert(path);
  expect(await summary()).toEqual([]);
  expect(statSync(at("run.sh")).mode & 0o777).toBe(0o640);
  for (const _ of listed) await restore();
  expect(await files()).toEqual(listed);
  expect([readlinkSync(at("swap")), statSync(at("run.sh")).mode & 0o777]).toEqual(["run.sh", 0o750]);
  expect(gitFolderState(project)).toEqual(before);
}, 60_000);

test("a repository without commits lists its files as new, and a nested one is only named", async () => {
  const project = tempFolder({ "staged.txt": "a\n", "loose.txt": "b\n", "inner/x": "" });
  git(project, "init", "--quiet");
  git(join(project, "inner"), "init", "--quiet");
  git(project, "add", "staged.txt");
  writeFileSync(Buffer.from(`${project}/caf\xe9`, "latin1"), "c\n");
  const { files, changedLines, revert } = await reviewing(project);
  expect(await files()).toMatchObject([
    { uncommittable: true, unsaved: "named in another encoding" },
    { path: "inner/", uncommittable: true },
    { path: "loose.txt", status: "added" },
    { path: "staged.txt", status: "added", staged: "all" },
  ]);
  expect(await changedLines("staged.txt")).toEqual(["+a"]);
  await expect(revert("inner/")).rejects.toThrow("a repository of its own");
});

test("a subfolder of a linked worktree sees only its own files", async () => {
  const linked = join(tempFolder(), "linked");
  git(repositoryWith({ "app [1]/a.txt": TEXT, "b.txt": "b\n" }), "worktree", "add", "--quiet", linked);
  writeIn(linked, { "app [1]/a.txt": twice(TEXT), "app [1]/new.txt": "n\n", "b.txt": "changed\n" });
  const { summary, revert, read } = await reviewing(join(linked, "app [1]"));
  expect(await summary()).toEqual(["modified a.txt", "added new.txt"]);
  await revert("a.txt", 0);
  expect(read("a.txt")).toBe(TEXT.replace("line 25", "late"));
});

test("a submodule shows its commits and is never reverted", async () => {
  const project = repositoryWith({ "a.txt": "a\n" });
  git(project, "-c", "protocol.file.allow=always", "submodule", "--quiet", "add", repositoryWith({ x: "" }), "sub");
  git(project, "commit", "--quiet", "--message=Add it");
  git(join(project, "sub"), "commit", "--quiet", "--allow-empty", "--message=On");
  const head = git(join(project, "sub"), "rev-parse", "HEAD").trim();
  const review = await reviewing(project);
  expect((await review.changedLines("sub"))[1]).toBe(`+Subproject commit ${head}`);
  await expect(review.revert("sub")).rejects.toThrow("submodule");
  await review.commit({ sub: "all" });
  expect(git(project, "rev-parse", "HEAD:sub").trim()).toBe(head);
});

const CRLF = numberedLines(30, "\r\n");
test.each([
  ["CRLF that git keeps", {}, CRLF, CRLF],
  ["CRLF that git converts on checkout", { ".gitattributes": "* text eol=crlf\n" }, TEXT, CRLF],
  ["CRLF that git only normalises", { ".gitattributes": "* text=auto\n" }, TEXT, CRLF],
  ["Latin-1 without a final newline", {}, `caf\xe9\n${TEXT}end`, `caf\xe9\n${TEXT}end`],
  ["a byte-order mark", {}, `\xef\xbb\xbf${TEXT}`, `\xef\xbb\xbf${TEXT}`],
])("reverting a hunk is exact with %s", async (_name, attributes, committed, onDisk) => {
  const project = repositoryWith({ ...attributes, "a.txt": Buffer.from(committed, "latin1") });
  const { write, changedLines, revert, read, summary } = await reviewing(project);
  write({ "a.txt": Buffer.from(twice(onDisk), "latin1") });
  expect(await changedLines("a.txt")).toEqual(["-line 2", "+second", "-line 25", "+late"]);
  await revert("a.txt", 1);
  expect(read("a.txt")).toBe(onDisk.replace("line 2", "second"));
  await revert("a.txt", 0);
  expect(read("a.txt")).toBe(onDisk);
  expect(await summary()).toEqual([]);
});

test("a file that changed since it was shown is not reverted, and one that changed since is not put back", async () => {
  const project = repositoryWith({ "a.txt": "one\n" });
  const { ask, write, shown, revert, restore, read, home } = await reviewing(project);
  write({ "a.txt": "two\n" });
  const seen = await shown("a.txt");
  write({ "a.txt": "six\n" });
  await expect(ask("git.revert", seen)).rejects.toThrow("has changed since it was shown");
  await revert("a.txt");
  write({ "a.txt": "ten\n" });
  await expect(restore()).rejects.toThrow(`What it held before is in ${home}`);
  expect(read("a.txt")).toBe("ten\n");

  write({ "a.txt": "one\n" });
  const restarted = startHost(home);
  await restarted.request("git.restore", { project, ...(await restarted.request("git.discarded", { project })) });
  expect(read("a.txt")).toBe("six\n");
});

test("a revert neither writes through a link nor over a file that git was told to forget", async () => {
  const project = repositoryWith({ "dir/a.txt": "a\n", "local.cfg": "old\n" });
  const elsewhere = tempFolder();
  const { write, revert, read } = await reviewing(project);
  rmSync(join(project, "dir"), { recursive: true });
  symlinkSync(elsewhere, join(project, "dir"));
  git(project, "rm", "--quiet", "--cached", "local.cfg");
  write({ "local.cfg": "mine\n", ".gitignore": "*.cfg\n" });
  await expect(revert("dir/a.txt")).rejects.toThrow("left alone");
  await expect(revert("local.cfg")).rejects.toThrow("still on disk");
  expect([existsSync(join(elsewhere, "a.txt")), read("local.cfg")]).toEqual([false, "mine\n"]);
});

test("looking at an untrusted folder runs none of its programs", async () => {
  const project = repositoryWith({ "a.txt": "a\n", "b.dat": "b\n", ".gitattributes": "*.dat filter=f\n* diff=d\n" });
  const ran = join(tempFolder(), "ran");
  for (const key of ["filter.f.clean", "filter.f.smudge", "diff.d.textconv", "diff.external", "core.fsmonitor"]) {
    git(project, "config", key, `touch ${ran}; cat`);
  }
  addHook(project, "post-index-change", `touch ${ran}`);
  const { write, changedLines, revert, summary } = await reviewing(project, { trusted: false });
  write({ "a.txt": "x\n", "b.dat": "y\n" });
  expect(await summary()).toEqual(["modified a.txt", "modified b.dat"]);
  expect(await changedLines("a.txt")).toEqual(["-a", "+x"]);
  await expect(revert("b.dat")).rejects.toThrow('"f" filter');
  expect(existsSync(ran)).toBe(false);
});

test("a filter that stores what it reads, as LFS does, is given a place outside .git", async () => {
  const project = repositoryWith({ ".gitattributes": "*.bin filter=lfs\n", "a.bin": "old" });
  const clean = 'to=$(git config lfs.storage || echo .git/lfs); mkdir -p "$to"; tee "$to/object"';
  git(project, "config", "filter.lfs.clean", clean);
  const { write, summary } = await reviewing(project);
  write({ "a.bin": "new" });
  expect(await summary()).toEqual(["modified a.bin"]);
  expect(existsSync(join(project, ".git/lfs"))).toBe(false);
});

test("the model is told of a revert", async () => {
  const { ask, write, shown, conversation, model } = await reviewing(repositoryWith({ "a.txt": "a\n" }), {
    script: ["Noted."],
  });
  write({ "a.txt": "b\n" });
  await ask("git.revert", { ...(await shown("a.txt")), conversationId: conversation.id });
  await conversation.until(() => conversation.entries("notice").length > 0);
  await conversation.turn("Go on");
  expect(JSON.stringify(model.requests[0].body)).toContain("The user reverted the uncommitted changes in a.txt.");
});

test("the model is told where a reverted hunk was", async () => {
  const { ask, write, shown, conversation } = await reviewing(repositoryWith({ "a.txt": TEXT }));
  write({ "a.txt": twice(TEXT) });
  await ask("git.revert", { ...(await shown("a.txt")), hunk: 1, conversationId: conversation.id });
  await conversation.until(() => conversation.entries("notice").length > 0);
  expect(conversation.entries("notice")).toMatchObject([
    {
      text: "You reverted the change near line 22 in a.txt.",
      forModel: "The user reverted the change near line 22 in a.txt.",
    },
  ]);
});

test("a branch's changes are its commits and uncommitted work, without what its base has gained since", async () => {
  const project = repositoryWith({ "a.txt": TEXT, "back.txt": "old\n", "gone.txt": "gone\n", "same.bin": "\0" });
  const { ask, write, git, summary } = await reviewing(project);
  const commit = (files) => [write(files), git("add", "-A"), git("commit", "-m", "Work")];
  git("branch", "topic");
  commit({ "upstream.txt": "theirs\n" });
  git("switch", "--quiet", "topic");
  git("rm", "gone.txt");
  commit({ "a.txt": TEXT.replace("line 2", "second"), "back.txt": "new\n", "added.txt": "added\n" });
  write({ "a.txt": twice(TEXT), "back.txt": "old\n", "new.txt": "new\n" });
  utimesSync(join(project, "same.bin"), 1, 1);

  const { files, notes } = await ask("git.changes", { branch: true });
  const listed = files.map(({ status, path }) => `${status} ${path}`);
  expect(listed).toEqual(["modified a.txt", "added added.txt", "deleted gone.txt", "added new.txt"]);
  expect(notes).toEqual(["Compared with where this branch left main."]);
  expect(await summary()).toEqual(["modified a.txt", "modified back.txt", "added new.txt"]);
  const hunksOf = async (branch) => (await ask("git.diff", { path: "a.txt", branch })).diff.hunks;
  expect([(await hunksOf(true)).length, (await hunksOf(false)).length]).toEqual([2, 1]);

  git("branch", "-D", "main");
  expect(await ask("git.changes", { branch: true })).toMatchObject({
    files: [],
    notes: [expect.stringMatching(/no history/)],
  });
});
