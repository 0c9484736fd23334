import { appendFileSync, existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { readCommand } from "../../main/checkpoints/commands.ts";
import { lease } from "../../main/checkpoints/leases.ts";
import { scan, stopBorrowing } from "../../main/checkpoints/scan.ts";
import { Store } from "../../main/checkpoints/store.ts";
import { hashOf } from "../../main/system/hash.ts";
import { runCli, startCli } from "../support/cli.ts";
import { git, tempFolder, tempRepository } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { startModel } from "../support/model/index.ts";
import { bash, numbered, replace, snapshot, startUndoable } from "../support/undo.ts";

const many = (count: number) =>
  Object.fromEntries(Array.from({ length: count }, (_, index) => [`d${index % 9}/f${index}.txt`, `file ${index}\n`]));
const blobsIn = (home: string) => readdirSync(new Store(home).place("blobs"));

async function headless(project: string, script) {
  const model = await startModel(script);
  onTestFinished(() => model.close());
  const home = tempHome(model.config());
  return {
    home,
    start: (...args) => startCli([...args, "--cwd", project], { home }),
    belay: (...args) => runCli([...args, "--cwd", project], { home }),
  };
}

test("belay undo previews, undoes with --yes, and belay redo brings it back", async () => {
  const project = tempFolder({ "a.txt": "old\n" });
  const { belay } = await headless(project, [replace("a.txt", "old", "new"), bash("echo x > b.txt"), "Done."]);
  const start = snapshot(project);
  await belay("run", "Go", "--approval-mode", "auto");
  const end = snapshot(project);
  expect((await belay("undo")).stdout).toMatch(/Revert +a\.txt \(edit\)\nDelete +b\.txt \(bash\)/);
  expect(snapshot(project)).toEqual(end);
  expect(await belay("undo", "--yes")).toMatchObject({ status: 0, stderr: "" });
  expect(snapshot(project)).toEqual(start);
  expect((await belay("undo", "--yes")).stdout).toContain("nothing to undo");
  await belay("redo", "--yes");
  expect(snapshot(project)).toEqual(end);
});

test("each belay undo goes one turn further back, also past a conflict, and edits between the runs stay", async () => {
  const project = tempFolder({ "a.txt": numbered(20), "b.txt": "old\n" });
  const [a, b] = [join(project, "a.txt"), join(project, "b.txt")];
  const { belay } = await headless(project, [
    ...[bash("sed -i 's/line 2./one/' a.txt"), "Done."],
    ...[bash("sed -i 's/line 9./two/' a.txt; echo agent > b.txt"), "Done."],
  ]);
  await belay("run", "Go", "--approval-mode", "auto");
  appendFileSync(a, "mine\n");
  await belay("run", "Go", "--approval-mode", "auto");
  writeFileSync(b, "mine\n");
  expect((await belay("undo", "--yes")).stdout).toContain("Left alone: b.txt (conflict");
  await belay("undo", "--yes");
  expect([readFileSync(a, "utf8"), readFileSync(b, "utf8")]).toEqual([`${numbered(20)}mine\n`, "mine\n"]);
  await belay("undo", "--yes", "--force");
  expect(readFileSync(b, "utf8")).toBe("old\n");
});

test("deleting a conversation deletes the bytes that only it kept", async () => {
  const { turn, ask, home } = await startUndoable({ files: { key: "hunter2" } });
  await turn(bash("echo rotated > key"));
  const store = new Store(home);
  expect(store.get(hashOf("hunter2"))).toBeDefined();
  await ask("history.delete");
  await vi.waitUntil(() => blobsIn(home).length === 0, 30_000);
});

test("a fork can undo the turns that it keeps, and belay undo does not count them twice", async () => {
  const { turn, ask, undo, read, host, conversation, project } = await startUndoable({ files: { a: "0", b: "0" } });
  await turn(replace("a", "0", "1"));
  await turn(replace("b", "0", "1"));
  const { id } = await ask("conversations.fork", { before: conversation.entries("user")[1].id });
  await undo();
  expect(await host.request("undo.latest", { project })).toEqual({ undo: conversation.id, redo: conversation.id });
  await undo({ id });
  expect(["a", "b"].map(read)).toEqual(["0", "0"]);
});

test("a turn that is killed in the middle of a command can be undone", async () => {
  const project = tempFolder({ "a.txt": "old\n", "b.txt": "b\n" });
  const script = [replace("a.txt", "old", "new"), bash("rm b.txt; echo x > c.txt; sleep 20")];
  const { start, belay } = await headless(project, script);
  const before = snapshot(project);
  const { child, done } = start("run", "Go", "--approval-mode", "auto");
  await vi.waitUntil(() => existsSync(join(project, "c.txt")), 30_000);
  child.kill("SIGKILL");
  await done;
  await belay("undo", "--yes");
  expect(snapshot(project)).toEqual(before);
});

test("an undo that is killed half-way is rolled back, and can be done again", async () => {
  const project = tempRepository(many(600));
  const { start, belay } = await headless(project, [bash("rm -r d0 d1 d2 d3 d4 d5 d6 d7 d8; touch new"), "Done."]);
  const before = snapshot(project);
  await belay("run", "Go", "--approval-mode", "auto");
  const after = snapshot(project);
  const { child, done } = start("undo", "--yes");
  // Without yielding, so that the kill follows the first change at once.
  for (const deadline = Date.now() + 30_000; !existsSync(join(project, "d0/f0.txt")) && Date.now() < deadline;);
  child.kill("SIGKILL");
  await done;
  await belay("undo");
  expect([before, after]).toContainEqual(snapshot(project));
  await belay("undo", "--yes");
  expect(snapshot(project)).toEqual(before);
});

test("a large checkout borrows from git, yet converted and filtered files come back exactly without it", async () => {
  const attributes = "* text=auto\n*.rot filter=rot\n";
  const project = tempRepository({ ...many(2100), ".gitattributes": attributes, "crlf.txt": "a\r\nb\r\n" });
  const witness = join(tempFolder(), "ran");
  writeFileSync(join(project, "secret.rot"), "plain\n");
  git(project, "config", "filter.rot.clean", `touch ${witness}; tr a-z n-za-m`);
  git(project, "add", "secret.rot");
  rmSync(witness);
  git(project, "config", "core.fsmonitor", `touch ${witness}; false`);
  const before = snapshot(project);
  const { turn, undo, read, home } = await startUndoable({ project });
  await turn(bash("rm d0/f0.txt; echo x | tee crlf.txt secret.rot d1/f1.txt"));
  expect(blobsIn(home).length).toBeLessThan(1000);
  expect(existsSync(witness)).toBe(false);
  expect(snapshot(join(project, ".git"), "")).toEqual(
    Object.fromEntries(
      Object.entries(before).flatMap(([path, value]) => (path.startsWith(".git/") ? [[path.slice(5), value]] : [])),
    ),
  );
  rmSync(join(project, ".git"), { recursive: true });
  await undo();
  expect(["d0/f0.txt", "d1/f1.txt", "crlf.txt", "secret.rot"].map(read)).toEqual([
    "file 0\n",
    "file 1\n",
    "a\r\nb\r\n",
    "plain\n",
  ]);
});

test("before a line that may destroy a large repository, the files that it lends are copied", async () => {
  const project = tempRepository({ "a.txt": "precious", ...many(2100) });
  const site = { home: tempFolder(), project, environment: process.env, limitBytes: 2 ** 30 };
  const store = new Store(site.home);
  const { tree } = await scan(store, site);
  for (const line of ["rm -r d0 .git/index.lock", "find . -not -path './.git/*' | xargs wc"]) {
    await stopBorrowing(store, site, tree, (await readCommand(line, project, project)).endangers);
    expect(store.get(hashOf("precious"))).toBeUndefined();
  }
  await stopBorrowing(store, site, tree, (await readCommand("rm -rf .git a.txt", project, project)).endangers);
  for (const name of [".git", "a.txt"]) rmSync(join(project, name), { recursive: true });
  expect((await scan(store, site, tree)).differences).toContainEqual(
    expect.objectContaining({ path: "a.txt", before: expect.objectContaining({ hash: hashOf("precious") }) }),
  );
});

test("a file that a command names is covered even where the folder is too large to copy whole", async () => {
  const files = { "a.txt": "a".repeat(600_000) };
  const { turn, undo, read } = await startUndoable({ files, settings: { checkpoints: { maxSizeMb: 1 } } });
  await turn(bash("rm a.txt"));
  expect(await undo()).toContain("too large to checkpoint whole");
  expect(read("a.txt")).toBe(files["a.txt"]);
});

test("the store is private, and past its limit drops the oldest turns, but not while it is in use", async () => {
  const { turn, undo, home, project, conversation } = await startUndoable({
    settings: { checkpoints: { maxSizeMb: 1 } },
  });
  const fill = () => turn(bash("head -c 200000 /dev/urandom > data"));
  const size = () => blobsIn(home).reduce((sum, name) => sum + (new Store(home).sizeOf(name) ?? 0), 0);
  const release = await lease(new Store(home));
  for (let round = 0; round < 7; round++) await fill();
  expect(size()).toBeGreaterThan(1_400_000);
  release();
  const before = snapshot(project);
  await fill();
  await vi.waitUntil(() => size() < 2 ** 20, 30_000);
  await undo();
  expect(snapshot(project)).toEqual(before);
  expect(await undo({ entryId: conversation.entries("user")[0].id })).toContain("data: its saved copy is gone");
  const modes = [join(home, "checkpoints"), new Store(home).place("blobs", blobsIn(home)[0])].map(
    (path) => statSync(path).mode & 0o777,
  );
  expect(modes).toEqual([0o700, 0o600]);
});

test("however edits, commands and the user interleave, undo loses nothing of the user's and redo is its inverse", async () => {
  const NAMES = ["a.txt", "b.txt", "sub/c.txt"];
  const project = tempRepository({ "kept.txt": "k" });
  const { turn, undo, redo, ask } = await startUndoable({ project });
  const gitBefore = snapshot(join(project, ".git"));
  const action = fc.record({
    by: fc.constantFrom("edit", "sed", "create", "remove", "user", "userAppends"),
    name: fc.constantFrom(...NAMES),
    line: fc.integer({ min: 1, max: 12 }),
  });
  let round = 0;
  const property = fc.property(fc.array(action, { minLength: 3, maxLength: 8 }), async (actions) => {
    const base = `r${round++}`;
    await turn(bash(`mkdir -p ${base}/sub`));
    for (const name of NAMES) writeFileSync(join(project, base, name), numbered(12));
    const marks = [];
    const steps = actions.map(({ by, name, line }, index) => () => {
      const [path, file] = [`${base}/${name}`, join(project, base, name)];
      if (by === "edit") return replace(path, `line ${line}.`, `line ${line}. agent${index}`);
      if (by === "sed") return bash(`sed -i 's/^line ${line}\\./& agent${index}/' ${path}`);
      if (by === "create") return bash(`echo agent > ${path}.${index}`);
      if (by === "remove") return bash(`rm -f ${path}`);
      if (by === "userAppends" || !existsSync(file)) appendFileSync(file, `user${index}\n`);
      else writeFileSync(file, readFileSync(file, "utf8").replace(`line ${line}.`, `$& user${index}`));
      marks.push(`user${index}`);
      return bash("true");
    });
    await turn(bash(`touch ${base}/start`), ...steps);
    const end = snapshot(join(project, base));
    const { files } = await ask("undo.preview");
    await undo();
    const undone = snapshot(join(project, base));
    const kept = marks.filter((mark) => JSON.stringify(end).includes(mark));
    for (const mark of kept) expect(JSON.stringify(undone)).toContain(mark);
    for (const [name, content] of Object.entries(undone)) {
      if (!files.some(({ path, question }) => question && path === `${base}/${name}`))
        expect(content).not.toContain("agent");
    }
    await redo();
    expect(snapshot(join(project, base))).toEqual(end);
  });
  await fc.assert(property, { seed: 8, numRuns: 20, endOnFailure: true });
  expect(snapshot(join(project, ".git"))).toEqual(gitBefore);
});
