import * as fs from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { runCli } from "../support/cli.ts";
import { fileTools } from "../support/file-tools.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { startModel } from "../support/model/index.ts";

vi.mock("node:fs", async (original) => {
  const real = await original();
  return { ...real, writeSync: vi.fn(real.writeSync), writeFileSync: vi.fn(real.writeFileSync) };
});

const FILES = { a: "one\ntwo\n", b: "three\nfour\n" };
const PATCH = "[a]\nBOF:\n+first\n[new/c]\nBOF:\n+fresh\n[b]\nBOF:\n+second";
/** Two for each file that grows, one for the new file. */
const WRITES = [1, 2, 3, 4, 5];

const noSpace = () => {
  throw new Error("ENOSPC: no space left on device, write");
};

function expectUntouched(tools) {
  expect(["a", "b"].map(tools.onDisk)).toEqual([FILES.a, FILES.b]);
  expect(fs.existsSync(tools.path("new/c"))).toBe(false);
  expect(fs.readdirSync(join(tools.home, "writes"))).toEqual([]);
}

test.each(WRITES)("a disk that fills up during write %i leaves every file as it was", async (failing) => {
  const tools = fileTools(FILES);
  const { writeSync } = await vi.importActual("node:fs");
  for (let write = 1; write < failing; write++) fs.writeSync.mockImplementationOnce(writeSync);
  fs.writeSync.mockImplementationOnce((fd, bytes, at, _, position) => writeSync(fd, bytes, at, 2, position));
  fs.writeSync.mockImplementationOnce(noSpace);
  await expect(tools.edit(PATCH)).rejects.toThrow(/no space left.*Nothing was written/);
  expectUntouched(tools);
  expect(fs.existsSync(tools.path("new"))).toBe(false);
});

test("no file is touched when there is no room for the journal", async () => {
  const tools = fileTools(FILES);
  fs.writeFileSync.mockImplementationOnce(noSpace);
  await expect(tools.edit(PATCH)).rejects.toThrow("Nothing was written");
  expectUntouched(tools);
});

test("a file that changes between the plan and the write is left alone, with all the others", async () => {
  const tools = fileTools(FILES);
  const plan = await tools.plan("edit", { input: PATCH });
  tools.save("b", "mine\n");
  await expect(tools.run(plan)).rejects.toThrow("changed just before the write");
  expect(["a", "b"].map(tools.onDisk)).toEqual([FILES.a, "mine\n"]);
});

/** Runs the patch in the real command line, which kills itself two bytes into the given write. */
async function crashDuring(write: number) {
  const model = await startModel([{ calls: [{ name: "edit", input: { input: PATCH } }] }]);
  onTestFinished(() => model.close());
  const [project, home] = [tempFolder(FILES), tempHome(model.config())];
  const hook = `
    const fs = require("node:fs"), { writeSync } = fs;
    let left = ${write};
    fs.writeSync = (...args) => {
      if (!/first|fresh|second/.test(args[1]) || typeof args[4] !== "number" || --left > 0) return writeSync(...args);
      writeSync(...args.with(3, 2));
      process.kill(process.pid, "SIGKILL");
    };`;
  const environment = { NODE_OPTIONS: `--require ${join(tempFolder({ "hook.cjs": hook }), "hook.cjs")}` };
  const { signal } = await runCli(["run", "Go", "--approval-mode", "auto"], { home, cwd: project, environment });
  expect(signal).toBe("SIGKILL");
  return { project, home };
}

test.each([1, 3, 5])("a crash during write %i is undone at the next start", async (write) => {
  const tools = fileTools({}, await crashDuring(write));
  expect(tools.notices).toEqual([expect.stringContaining("has been undone")]);
  expectUntouched(tools);
});

test("recovery keeps what the user wrote after the crash, and the old content too", async () => {
  const crashed = await crashDuring(2);
  fs.writeFileSync(join(crashed.project, "a"), "my own work\n");
  const tools = fileTools({}, crashed);
  expect(tools.onDisk("a")).toBe("my own work\n");
  expect(fs.readFileSync(tools.notices[0].match(/is in (.+)\.$/)[1], "utf8")).toContain(FILES.a);
});
