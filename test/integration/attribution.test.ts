import { appendFileSync, existsSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test, vi } from "vitest";
import { tempFolder } from "../support/folders.ts";
import { bash, numbered, replace, snapshot, startUndoable } from "../support/undo.ts";

const FILES = { "a.txt": numbered(20), "src/b.txt": "b\n", "src/a.txt": "other\n" };

/** A conversation whose command waits at `PAUSE` while the user saves. */
async function startInterleaved(files = FILES) {
  const started = await startUndoable({ files });
  const signals = tempFolder();
  const pause = `touch ${signals}/on; until [ -e ${signals}/off ]; do sleep 0.02; done`;
  return {
    ...started,
    pause,
    async during(steps, save) {
      const ended = started.turn(...steps);
      await vi.waitUntil(() => existsSync(join(signals, "on")), 30_000);
      // Two writes count as two once they lie a tenth of a second apart.
      await sleep(150);
      save();
      await sleep(150);
      writeFileSync(join(signals, "off"), "");
      await ended;
    },
  };
}

test.each([
  ["the same name in another folder", "echo x >> a.txt; PAUSE", "src/a.txt"],
  ["a file in a folder that it only makes sure of", "mkdir -p src; PAUSE", "src/b.txt"],
  ["a file in a folder that it searches", "grep -ri b src; PAUSE", "src/b.txt"],
  ["the source of a copy", "cp a.txt src; PAUSE", "a.txt"],
  ["a neighbour of a copy", "cp a.txt src; PAUSE", "src/b.txt"],
  ["a file that a short sed does not name", "sed -i s/line/x/ a.txt; PAUSE", "src/b.txt"],
  ["a file that it has written", "echo x >> a.txt; PAUSE", "a.txt"],
  ["a file that it is about to write", "PAUSE; sed -i s/line/x/ a.txt", "a.txt"],
  ["a file that a program then rewrites", "PAUSE; sh -c 'sed -i s/line/x/ *.txt'", "a.txt"],
  ["a file under test", "PAUSE; make test", "a.txt"],
])("undo keeps a save during a command to %s", async (_name, line, path) => {
  const { during, pause, undo, read, project } = await startInterleaved();
  await during([bash(line.replace("PAUSE", pause))], () => appendFileSync(join(project, path), "mine\n"));
  expect(await undo()).toContain(`Left alone: ${path} (uncertain origin`);
  expect(read(path)).toContain("mine");
});

test("a save during a command does not shield the agent's edit to the same file", async () => {
  const { during, pause, undo, redo, ask, read, project } = await startInterleaved();
  await during([replace("a.txt", "line 2.", "agent"), bash(pause)], () =>
    appendFileSync(join(project, "a.txt"), "mine\n"),
  );
  const end = read("a.txt");
  expect((await ask("undo.preview")).files).toMatchObject([{ path: "a.txt", question: "uncertain", partly: true }]);
  expect(await ask("undo.diff", { path: "a.txt" })).toMatchObject({ removed: 1 });
  expect(await ask("undo.diff", { path: "a.txt", included: true })).toMatchObject({ removed: 2 });
  await undo();
  expect(read("a.txt")).toBe(`${numbered(20)}mine\n`);
  await undo({ include: ["a.txt"] });
  expect(read("a.txt")).toBe(numbered(20));
  await redo();
  await redo();
  expect(read("a.txt")).toBe(end);
});

test("what a long command names is its own: after cd, by a glob, through a link and in inline code", async () => {
  const { turn, undo, project } = await startUndoable({ files: { ...FILES, "c.txt": "c", "d.txt": "d" } });
  symlinkSync("c.txt", join(project, "link"));
  const start = snapshot(project);
  await turn(
    bash(
      `echo x > link; node -p 'fs.appendFileSync("d.txt", "x")' > a.txt; cd src && sed -i s/./x/ *.txt; mkdir -p new/er; sleep 1.1`,
    ),
  );
  expect(await undo()).not.toContain("Left alone");
  expect(snapshot(project)).toEqual(start);
});

test.each(["cd nowhere; echo x > new.txt", "ln -s src link; echo x > link/new.txt"])(
  "%j is undone, though it writes elsewhere than it seems to",
  async (line) => {
    const { turn, undo, project } = await startUndoable({ files: FILES });
    const start = snapshot(project);
    await turn(bash(line));
    await undo();
    expect(snapshot(project)).toEqual(start);
  },
);

test("in a large project, a save just before a command that changes the same file stays", async () => {
  const { turn, undo, read, project } = await startUndoable({ files: FILES });
  mkdirSync(join(project, "many"));
  for (let index = 0; index < 5100; index++) writeFileSync(join(project, `many/${index}`), "");
  await turn(bash("touch first"), replace("src/b.txt", "b", "x"), () => {
    appendFileSync(join(project, "a.txt"), "mine\n");
    return bash("sed -i 's/line 2./agent/' a.txt");
  });
  await undo();
  expect(["a.txt", "src/b.txt"].map(read)).toEqual([`${numbered(20)}mine\n`, "b\n"]);
});

test("a write outside the project, and a file whose name is not UTF-8, are named as beyond undo", async () => {
  const { turn, undo, project } = await startUndoable();
  writeFileSync(Buffer.from(`${project}/caf\xe9`, "latin1"), "x");
  await turn(bash(`echo x > ${tempFolder()}/out; echo > /dev/null`), bash("rm caf*"));
  expect(await undo()).toMatch(/caf.: its name is not UTF-8; `echo x .* acts beyond this folder/);
});
