import { chmodSync, existsSync, readdirSync, readFileSync, renameSync, rmSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { startCli } from "../support/cli.ts";
import { git, tempFolder } from "../support/folders.ts";
import { follow, startConversation, startHost } from "../support/host.ts";
import { commit, LINES, read, usersRepository, write } from "../support/worktrees.ts";

async function startInWorktree({
  project = usersRepository(),
  choice = {},
  before = async (_) => {},
  ...options
} = {}) {
  const started = await startConversation({ project, ...options });
  const { host } = started;
  await before(started);
  const { id } = await host.request("worktrees.start", { project, base: "main", ...choice });
  const [{ name, folder, branch, copyPath }] = await host.request("worktrees.list", {});
  const preview = () => host.request("worktrees.preview", { name });
  const request = async () => ({ name, message: "Do the work", version: (await preview()).version });
  return {
    ...started,
    ...{ id, name, folder, branch, copyPath, preview },
    inMain: started.conversation,
    conversation: await follow(host, id),
    merge: async () => host.request("worktrees.merge", await request()),
    handOver: async () => host.request("worktrees.handOver", { ...(await request()), id }),
    state: async () => (await host.request("worktrees.list", {}))[0].state,
  };
}

async function trustProject({ host, project }) {
  const { fingerprint } = await host.request("trust.status", { project });
  await host.request("trust.answer", { project, fingerprint, trusted: true });
}

/** HEAD, what is staged, and every file's bytes and mode. */
function stateOf(checkout: string) {
  const paths = readdirSync(checkout, { recursive: true, encoding: "utf8" }).filter(
    (path) => !/^\.git(\/|$)/.test(path),
  );
  const files = paths.filter((path) => statSync(join(checkout, path)).isFile()).sort();
  return {
    head: git(checkout, "rev-parse", "HEAD", "--symbolic-full-name", "HEAD"),
    index: git(checkout, "ls-files", "--stage"),
    files: files.map((path) => [path, statSync(join(checkout, path)).mode, readFileSync(join(checkout, path), "hex")]),
  };
}

function hook(project: string, name: string, script: string) {
  write(project, { [`.git/hooks/${name}`]: `#!/bin/sh\n${script}\n` });
  chmodSync(join(project, ".git/hooks", name), 0o755);
}

const call = (name: string, input: object) => ({ calls: [{ name, input }] });

describe("starting", () => {
  test("the tools work in the worktree, and the conversation is listed under its project", async () => {
    const script = [
      call("write", { path: "new.txt", content: "needle\n" }),
      call("search", { pattern: "needle" }),
      call("bash", { command: 'rm -r b.txt && echo "$PWD $BELAY_PORT"' }),
      "Done.",
    ];
    const { host, model, project, folder, id, conversation } = await startInWorktree({
      script,
      choice: { approvalMode: "auto" },
    });
    const before = stateOf(project);
    expect(await conversation.turn("Go")).toBe("finished");
    const [, found, ran] = conversation.results();
    expect(found.text).toContain("new.txt");
    expect(ran.text).toContain(`${folder} 20000`);
    expect(git(folder, "status", "--porcelain")).toBe(" D b.txt\n?? new.txt\n");
    expect(stateOf(project)).toEqual(before);
    const { files } = await host.request("changes.list", { id, scope: "turn" });
    expect(files.map(({ path }) => path).sort()).toEqual(["b.txt", "new.txt"]);
    expect(model.requests[0].system).toContain(`Project folder: ${folder}`);
    expect(await host.request("conversations.list", { project })).toMatchObject([{ id, project }]);
    const { projects } = await host.request("history.overview", {
      projects: [{ path: project, limit: 9, archivedLimit: 0 }],
    });
    expect(projects[0].conversations).toMatchObject([{ id }]);
  });

  test.each([
    ["../records/planted.json", "Belay's settings"],
    [".git", "git's own data"],
  ])("%s stays guarded", async (path, reason) => {
    const script = [call("bash", { command: `echo x >> ${path}` })];
    const { conversation } = await startInWorktree({ script, choice: { approvalMode: "auto" } });
    await conversation.send("Go");
    expect(JSON.stringify(await conversation.approval())).toContain(reason);
  });

  test("it has the base branch and the chosen ignored files, and the set-up runs before the first turn", async () => {
    const project = usersRepository();
    git(project, "checkout", "--quiet", "-b", "größer");
    commit(project, { "b.txt": "on the branch\n" });
    git(project, "checkout", "--quiet", "main");
    const choice = { base: "größer", copy: [".env"], setup: "cat .env b.txt" };
    const { host, model, folder, conversation } = await startInWorktree({ project, choice, script: ["Hello."] });
    await conversation.send("Go");
    await conversation.until(() => conversation.entries("assistant").length > 0);
    expect(conversation.results()[0].text).toContain("TOKEN=1\non the branch");
    expect(JSON.stringify(model.requests[0].messages)).toContain("on the branch");
    expect(existsSync(join(folder, "node_modules"))).toBe(false);
    const options = await host.request("worktrees.options", { project });
    expect(options).toMatchObject({ ignored: [".env", "node_modules/"], copy: [".env"], setup: "cat .env b.txt" });
    expect(options.branches[0]).toBe("main");
  });

  test("a repository can neither name a set-up command nor have its hooks run untrusted", async () => {
    const project = usersRepository();
    const own = { projects: { [project]: { worktree: { setup: "touch ran" } } } };
    commit(project, { ".belay/config.yml": JSON.stringify(own) });
    hook(project, "post-checkout", "touch ran");
    const { host, folder } = await startInWorktree({ project });
    expect((await host.request("worktrees.options", { project })).setup).toBe("");
    expect(existsSync(join(folder, "ran"))).toBe(false);
  });

  test("rules, settings and trust are the project's", async () => {
    const project = usersRepository();
    write(project, { ".belay/config.yml": "read:\n  defaultLimit: 2\n" });
    hook(project, "post-checkout", "touch ran");
    const touch = call("bash", { command: "touch x" });
    const { host, folder, conversation, inMain } = await startInWorktree({
      project,
      before: trustProject,
      script: [call("read", { path: "a.txt" }), touch, "Done.", touch, "Done."],
    });
    expect(existsSync(join(folder, "ran"))).toBe(true);
    await conversation.send("Go");
    await conversation.answer({ choice: "always", grants: [{ kind: "command", match: "touch *" }] });
    await conversation.ended();
    expect(conversation.results()[0].text).not.toContain("seven");
    expect(await inMain.turn("Here too")).toBe("finished");
    expect((await host.request("trust.status", { project: folder })).state).toBe("trusted");
    write(folder, { ".mcp.json": "{}" });
    expect((await host.request("trust.status", { project: folder })).state).not.toBe("trusted");
  });

  test("a project below the repository's top works in the same folder of the worktree", async () => {
    const repository = usersRepository({ "app/c.txt": "c\n" });
    const { folder, merge } = await startInWorktree({ project: join(repository, "app") });
    write(folder, { "c.txt": `${read(folder, "c.txt")}more\n` });
    await merge();
    expect(read(repository, "app/c.txt")).toBe("c\nmore\n");
  });

  test("a start that cannot work names the cause and leaves nothing", async () => {
    const { host, project } = await startConversation({ project: usersRepository() });
    const start = (params) => host.request("worktrees.start", { project, base: "main", ...params });
    await expect(start({ project: tempFolder() })).rejects.toThrow("not in a git repository");
    await expect(start({ base: "--force" })).rejects.toThrow("no branch --force");
    await expect(start({ copy: ["../outside"] })).rejects.toThrow("not one of the repository's ignored files");
    hook(project, "post-checkout", "echo no LFS >&2; exit 1");
    await trustProject({ host, project });
    await expect(start({})).rejects.toThrow("no LFS");
    expect(await host.request("worktrees.list", {})).toEqual([]);
    expect(git(project, "branch", "--all")).toBe("* main\n");
    expect(git(project, "worktree", "list").trim().split("\n")).toHaveLength(1);
  });

  test("a Python environment is not copied, since the copy would run the user's checkout", async () => {
    const { host, project } = await startConversation({ project: usersRepository() });
    write(project, { ".git/info/exclude": ".venv/\ncache/\n", ".venv/pyvenv.cfg": "home = /usr/bin\n", "cache/a": "" });
    const { ignored } = await host.request("worktrees.options", { project });
    expect(ignored).toContain("cache/");
    expect(ignored).not.toContain(".venv/");
    const starting = host.request("worktrees.start", { project, base: "main", copy: [".venv/"] });
    await expect(starting).rejects.toThrow("Make one in the set-up command");
  });

  test("its branch is compared with the base that it was made from", async () => {
    const project = usersRepository();
    git(project, "branch", "release");
    const { host, folder } = await startInWorktree({ project, choice: { base: "release" } });
    const { notes } = await host.request("git.changes", { project: folder, branch: true });
    expect(notes).toEqual(["Compared with where this branch left release."]);
  });

  test("a copied file is not written through a link of the base branch's", async () => {
    const [project, outside] = [usersRepository({ "config/keep": "" }), tempFolder()];
    git(project, "checkout", "--quiet", "-b", "linked");
    git(project, "rm", "--quiet", "-r", "config");
    symlinkSync(outside, join(project, "config"));
    git(project, "add", "config");
    git(project, "commit", "--quiet", "-m", "Link");
    git(project, "checkout", "--quiet", "main");
    write(project, { "config/.env": "SECRET=1\n" });
    await startInWorktree({ project, choice: { base: "linked", copy: ["config/.env"] } });
    expect(readdirSync(outside)).toEqual([]);
  });
});

describe("merging back", () => {
  test("commits and uncommitted work arrive, and the user's staged and unstaged work stays", async () => {
    const { project, folder, preview, merge } = await startInWorktree({
      project: usersRepository({ "gone.txt": "x" }),
    });
    commit(folder, { "a.txt": LINES.replace("one", "ONE") }, "Shout");
    write(folder, { "sub/naïve [1].txt": "crlf\r\n", "blob.bin": new Uint8Array([0, 255]) });
    rmSync(join(folder, "gone.txt"));
    commit(project, { "a.txt": LINES.replace("seven", "SEVEN") });
    write(project, { "b.txt": "staged\n" });
    git(project, "add", "b.txt");
    write(project, { "b.txt": "unstaged\n", "mine.txt": "mine\n" });

    const before = [stateOf(project), stateOf(folder)];
    expect(await preview()).toMatchObject({ target: "main", commits: ["Shout"], hasUncommitted: true, conflicts: [] });
    expect([stateOf(project), stateOf(folder)]).toEqual(before);
    await merge();

    expect(read(project, "a.txt")).toBe(LINES.replace("one", "ONE").replace("seven", "SEVEN"));
    expect(read(project, "sub/naïve [1].txt")).toBe("crlf\r\n");
    expect(existsSync(join(project, "gone.txt"))).toBe(false);
    expect(git(project, "status", "--porcelain")).toBe("MM b.txt\n?? mine.txt\n");
    expect([git(project, "show", ":b.txt"), read(project, "b.txt")]).toEqual(["staged\n", "unstaged\n"]);
    expect(git(project, "log", "--format=%s", "HEAD^2")).toBe("Do the work\nShout\nStart\n");
    expect(git(folder, "status", "--porcelain")).toBe("");
    expect(await preview()).toMatchObject({ commits: [], hasUncommitted: false, files: [] });
  });

  test.each([
    ["a modified file", "b.txt"],
    ["an untracked file", "new.txt"],
    ["an ignored file", "data.db"],
  ])("%s of the user's in the way stops it", async (_, path) => {
    const { project, folder, preview, merge } = await startInWorktree();
    write(folder, { [path]: "theirs\n" });
    git(folder, "add", "--force", path);
    write(project, { [path]: "mine\n" });
    git(project, "config", "merge.autoStash", "true");
    const before = [stateOf(project), stateOf(folder)];
    expect((await preview()).obstacle.paths).toEqual([path]);
    await expect(merge()).rejects.toThrow("uncommitted work");
    expect([stateOf(project), stateOf(folder)]).toEqual(before);
  });

  test.each([
    ["a commit hook refuses", (project) => hook(project, "pre-commit", "echo Refused >&2; exit 1"), "Refused"],
    ["the index is locked", (project) => write(project, { ".git/index.lock": "" }), "index.lock"],
    ["the branch cannot be moved", (project) => write(project, { ".git/refs/heads/main.lock": "" }), "main.lock"],
    [
      "a file cannot be written half-way",
      (project) => {
        write(project, { ".git/info/attributes": "b.txt filter=broken\n" });
        for (const [key, value] of Object.entries({ clean: "cat", smudge: "grep -v changed", required: "true" }))
          git(project, "config", `filter.broken.${key}`, value);
      },
      "smudge filter",
    ],
  ])("when %s, both checkouts are as they were", async (_, sabotage, cause) => {
    const started = await startInWorktree({ project: usersRepository({ "gone.txt": "x", "mine.txt": "x" }) });
    const { project, folder, merge } = started;
    write(folder, { "a.txt": "changed\n", "a/new.txt": "new\n", "b.txt": "changed\n" });
    rmSync(join(folder, "gone.txt"));
    write(project, { "mine.txt": "staged\n" });
    git(project, "add", "mine.txt");
    sabotage(project);
    await trustProject(started);
    const before = [stateOf(project), stateOf(folder)];
    await expect(merge()).rejects.toThrow(cause);
    expect([stateOf(project), stateOf(folder)]).toEqual(before);
  });

  test("conflicts are shown, resolved by the agent in the worktree, and only then merged", async () => {
    const resolved = LINES.replace("two", "both");
    const script = ["I will look later.", call("bash", { command: `printf '${resolved}' > a.txt` }), "Resolved."];
    const { project, folder, model, conversation, preview, merge, handOver } = await startInWorktree({
      script,
      choice: { approvalMode: "auto" },
    });
    write(folder, { "a.txt": LINES.replace("two", "theirs") });
    commit(project, { "a.txt": LINES.replace("two", "mine") });
    const before = stateOf(project);
    const conflicts = [{ path: "a.txt", regions: [{ line: 2, target: "mine\n", worktree: "theirs\n" }] }];
    expect(await preview()).toMatchObject({ conflicts });
    await expect(merge()).rejects.toThrow("Resolve the conflicts");

    await handOver();
    await conversation.ended();
    expect(JSON.stringify(model.requests[0].messages)).toContain("- a.txt: CONFLICT (content)");
    git(folder, "add", "a.txt");
    expect(await preview()).toMatchObject({ conflicts, resolving: true });
    await expect(merge()).rejects.toThrow("Resolve the conflicts");
    expect(stateOf(project)).toEqual(before);

    await conversation.turn("Now, please");
    await merge();
    expect(read(project, "a.txt")).toBe(resolved);
    expect(git(project, "status", "--porcelain") + git(folder, "status", "--porcelain")).toBe("");
  });

  test("a file that one side deleted is a conflict in words", async () => {
    const { project, folder, preview } = await startInWorktree();
    rmSync(join(folder, "b.txt"));
    commit(project, { "b.txt": "changed\n" });
    const reason = expect.stringContaining("b.txt deleted in the worktree and modified in main");
    expect((await preview()).conflicts).toEqual([{ path: "b.txt", reason, regions: [] }]);
  });

  test("a worktree follows its project to another folder", async () => {
    const { host, project, folder, id, conversation, merge } = await startInWorktree({ script: ["Hello."] });
    await conversation.turn("Hi");
    write(folder, { "b.txt": "done\n" });
    const moved = join(tempFolder(), "moved");
    renameSync(project, moved);
    await expect(merge()).rejects.toThrow("no longer at");
    await host.request("projects.open", { path: moved });
    await expect
      .poll(() => host.request("worktrees.list", {}), { timeout: 30_000 })
      .toMatchObject([{ project: moved }]);
    await merge();
    expect(read(moved, "b.txt")).toBe("done\n");
    expect(await host.request("conversations.list", { project: moved })).toMatchObject([{ id }]);
  });

  test("what was not previewed is not merged", async () => {
    const { host, folder, name, preview } = await startInWorktree();
    write(folder, { "b.txt": "1\n" });
    const { version } = await preview();
    write(folder, { "b.txt": "2\n" });
    await expect(host.request("worktrees.merge", { name, version, message: "x" })).rejects.toThrow("since the preview");
  });

  test("a copied secret and a nested repository stay out, even once nothing ignores them", async () => {
    const { project, folder, preview, merge } = await startInWorktree({ choice: { copy: [".env"] } });
    write(folder, { ".gitignore": "", "vendor/x": "x" });
    git(join(folder, "vendor"), "init", "--quiet");
    expect((await preview()).leftOut).toEqual(["vendor/"]);
    await merge();
    expect(git(project, "ls-files")).toBe(".gitignore\na.txt\nb.txt\n");
  });

  test("a base that is not checked out moves alone, and one in the user's own worktree does not", async () => {
    const { project, folder, merge } = await startInWorktree();
    git(project, "checkout", "--quiet", "-b", "other");
    const before = stateOf(project);
    write(folder, { "b.txt": "first\n" });
    await merge();
    expect(git(project, "show", "main:b.txt")).toBe("first\n");
    expect(stateOf(project)).toEqual(before);
    git(project, "worktree", "add", "--quiet", join(tempFolder(), "own"), "main");
    write(folder, { "b.txt": "second\n" });
    await expect(merge()).rejects.toThrow("which Belay leaves alone");
  });
});

describe("removing", () => {
  test("archiving lists what is at risk and keeps a copy, and leaves a hand-made worktree and the transcript", async () => {
    const started = await startInWorktree({ script: ["Hello.", "Again."], choice: { copy: [".env"] } });
    const { host, home, project, folder, id, name, conversation, state } = started;
    await conversation.turn("Hi");
    const handMade = join(folder, "../hand-made");
    git(project, "worktree", "add", "--quiet", handMade);
    write(handMade, { "b.txt": "by hand\n" });
    commit(folder, { "c.txt": "c\n" }, "Add c");
    write(folder, { "a.txt": "staged\n" });
    git(folder, "add", "a.txt");
    write(folder, { "a.txt": "modified\r\n", "untracked.txt": "new\n", "dev.db": "rows" });
    const log = () => readFileSync(join(home, "conversations", id, "log.jsonl"));
    const before = [stateOf(folder), stateOf(handMade), log()];
    write(folder, { "node_modules/x/index.js": "x" });

    expect(await host.request("worktrees.leavingWith", { id })).toBe(name);
    expect(await host.request("worktrees.atRisk", { name })).toEqual({
      uncommitted: ["a.txt", "untracked.txt"],
      ignored: ["dev.db"],
      commits: ["Add c"],
      rebuildable: ["node_modules/"],
    });
    await host.request("history.archive", { id, archived: true });
    expect([existsSync(folder), await state()]).toEqual([false, "kept"]);
    expect(git(project, "worktree", "list")).not.toContain(name);
    await expect(conversation.send("Hi")).rejects.toThrow("worktree was removed");

    git(project, "branch", "-D", started.branch);
    git(project, "gc", "--quiet", "--prune=now");
    await startHost(home).request("worktrees.restore", { name });
    expect([stateOf(folder), stateOf(handMade), log()]).toEqual(before);
    expect(git(folder, "show", ":a.txt")).toBe("staged\n");
    expect(await conversation.turn("Hi")).toBe("finished");
  });

  test("the copy outlives a deleted conversation, until it is deleted itself", async () => {
    const { host, project, folder, id, name, copyPath, conversation, state } = await startInWorktree({
      script: ["Hello."],
    });
    await conversation.turn("Hi");
    git(folder, "update-index", "--assume-unchanged", "b.txt");
    write(folder, { "b.txt": "unseen by git\n" });
    await host.request("history.delete", { id });
    expect(read(copyPath, "files/b.txt")).toBe("unseen by git\n");
    await host.request("worktrees.discard", { name });
    expect([existsSync(copyPath), await state(), git(project, "for-each-ref", "refs/belay")]).toEqual([
      false,
      "removed",
      "",
    ]);
  });

  test("a merged worktree leaves no copy or branch, and can still come back", async () => {
    const { host, project, folder, name, conversation, merge, state } = await startInWorktree({
      script: ["Hello."],
      choice: { copy: [".env"] },
    });
    write(folder, { "b.txt": "done\n" });
    await merge();
    await host.request("worktrees.remove", { name });
    expect([await state(), git(project, "branch")]).toEqual(["removed", "* main\n"]);
    await host.request("worktrees.restore", { name });
    expect([read(folder, "b.txt"), read(folder, ".env")]).toEqual(["done\n", "TOKEN=1\n"]);
    expect(await conversation.turn("Hi")).toBe("finished");
  });

  test("a folder that was deleted by hand comes back with its commits", async () => {
    const { host, folder, name } = await startInWorktree();
    commit(folder, { "c.txt": "c\n" });
    rmSync(folder, { recursive: true });
    await host.request("worktrees.restore", { name });
    expect(read(folder, "c.txt")).toBe("c\n");
  });

  test("a fork keeps the worktree, and a hand-made one is never removed", async () => {
    const { host, project, folder, id, conversation } = await startInWorktree({ script: ["Hello.", "Hello."] });
    await conversation.turn("Hi");
    await host.request("conversations.fork", { id });
    await host.request("history.delete", { id });
    const handMade = join(tempFolder(), "own");
    git(project, "worktree", "add", "--quiet", handMade);
    const own = await host.request("conversations.create", { project: handMade });
    await (await follow(host, own.id)).turn("Hi");
    await host.request("history.delete", own);
    expect([existsSync(folder), existsSync(handMade)]).toEqual([true, true]);
  });

  test("neither removal nor merge cuts into a turn", async () => {
    const { host, name, conversation, merge } = await startInWorktree({
      script: [call("bash", { command: "touch x" })],
    });
    await conversation.send("Go");
    await conversation.approval();
    await expect(host.request("worktrees.remove", { name })).rejects.toThrow("A turn is running");
    await expect(merge()).rejects.toThrow("A turn is running");
  });
});

test("a turn is warned of another in the same checkout, also across processes, but not of one in a worktree", async () => {
  const script = [call("bash", { command: "touch x" }), "Apart.", "Shared.", "Shared.", "Alone."];
  const { host, home, project, inMain, conversation } = await startInWorktree({ script });
  const second = await follow(host, (await host.request("conversations.create", { project })).id);
  await inMain.send("Wait for me");
  await inMain.approval();
  await conversation.turn("Hi");
  await second.turn("Hi");
  const { stderr } = await startCli(["run", "Hi"], { home, cwd: project }).done;
  await inMain.stop();
  await second.turn("Hi");
  expect(conversation.entries("notice")).toEqual([]);
  expect(second.entries("notice")).toMatchObject([
    { level: "warning", text: expect.stringContaining("this checkout") },
  ]);
  expect(stderr).toContain("Another conversation is running in this checkout");
});
