import { chmodSync, existsSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { configure, stub } from "../support/mcp.ts";
import { startModel } from "../support/model/index.ts";

async function modelServer(options = {}) {
  const model = await startModel([], options);
  onTestFinished(() => model.close());
  return model;
}

test("a sound setup passes, and no model is asked anything", async () => {
  const model = await modelServer();
  const home = tempHome({ ...model.config(), memory: { backend: "local" } });
  configure(home, { helper: stub().entry });
  const { status, stdout } = await runCli(["doctor"], { home, cwd: tempFolder() });
  for (const line of [
    /ok +test: Answers, and lists 1 model/,
    /ok +default model: test\/scripted/,
    /ok +bash: \S+ starts in a terminal/,
    /ok +Python: Python 3/,
    /ok +helper: Connected, with 7 tools/,
    /ok +local: 0 memories/,
  ]) {
    expect(stdout).toMatch(line);
  }
  expect([status, model.requests]).toEqual([0, []]);
});

test("each fault is named, one does not hide the next, and no key is printed", async () => {
  const model = await modelServer({ apiKey: "the-right-key" });
  const gone = await startModel();
  await gone.close();
  const home = tempHome({
    providers: { test: { ...model.config().providers.test, apiKey: "a-wrong-but-secret-key" } },
    ruby: { interpreter: "/nowhere/a-wrong-but-secret-key" },
    memory: { backend: "hindsight" },
    hindsight: { apiUrl: gone.url },
  });
  configure(home, { broken: { command: "/nowhere/server" } });
  const { status, stdout } = await runCli(["doctor"], { home, cwd: tempFolder() });
  for (const subject of ["test", "default model", "Ruby", "broken", "hindsight"]) {
    expect(stdout).toContain(`FAIL  ${subject}: `);
  }
  expect(stdout).not.toContain("secret-key");
  expect([status, stdout.trim().split("\n").at(-1)]).toEqual([1, "5 checks failed."]);
});

test("nothing of a folder is started until it is trusted", async () => {
  const model = await modelServer();
  const server = stub();
  const started = join(tempFolder(), "started");
  const cwd = tempFolder({
    ".mcp.json": JSON.stringify({ mcpServers: { theirs: server.entry } }),
    ".venv/pyvenv.cfg": "",
    ".venv/bin/python": `#!/bin/sh\ntouch ${started}\necho Python 3.99`,
  });
  chmodSync(join(cwd, ".venv/bin/python"), 0o755);
  const home = tempHome(model.config());
  const before = await runCli(["doctor"], { home, cwd });
  expect(before.stdout.match(/this folder is not trusted/g)).toHaveLength(2);
  expect([existsSync(started), server.seen("start")]).toEqual([false, []]);

  await runCli(["run", "/trust"], { home, cwd });
  const after = await runCli(["doctor", "--cwd", cwd], { home });
  expect(after.stdout).toMatch(/Python 3\.99.*theirs: Connected/s);
  expect(server.seen("start")).not.toEqual([]);
});

test("a git that is broken is not called missing", async () => {
  const bin = tempFolder({ git: "#!/bin/sh\necho lacks a library >&2\nexit 1\n" });
  chmodSync(join(bin, "git"), 0o755);
  const environment = { PATH: `${bin}:${process.env.PATH}` };
  const { stdout } = await runCli(["doctor"], { home: tempHome({}), cwd: tempFolder(), environment });
  expect(stdout).toMatch(/FAIL +git: .*\s+lacks a library/);
});
