import { execFile } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import iconv from "iconv-lite";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { CLI, runCli, startCli } from "../support/cli.ts";
import { git, tempFolder } from "../support/folders.ts";
import { tempHome, testEnvironment } from "../support/home.ts";
import { ANSWER, FIXED, FIXING_MODEL, failingRepository, PROMPT } from "../support/main-job.ts";
import { APIS, startModel } from "../support/model/index.ts";

async function setUp(script = [], { api = "openai-chat", cwd = tempFolder() } = {}) {
  const model = await startModel(script);
  onTestFinished(model.close);
  const home = tempHome(model.config(api));
  return {
    model,
    cwd,
    home,
    run: (args: string[], input?) => runCli(["run", ...args], { home, cwd, input }),
    start(args: string[]) {
      const started = startCli(["run", ...args], { home, cwd });
      onTestFinished(() => void started.child.kill("SIGKILL"));
      return started;
    },
  };
}

const bash = (command: string) => ({ name: "bash", input: { command } });
const until = (check) => vi.waitUntil(check, { timeout: 60_000, interval: 10 });
const jsonLines = (text: string) =>
  text
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

describe.each(APIS)("over %s", (api) => {
  test("fixes a failing test, and each request extends the last, in the next process too", async () => {
    const { run, model, cwd } = await setUp([...FIXING_MODEL, "Bye."], { api, cwd: failingRepository() });
    expect(await run([PROMPT, "--approval-mode", "auto"])).toMatchObject({
      status: 0,
      stdout: `It subtracts.\n${ANSWER}\n`,
    });
    expect(readFileSync(join(cwd, "sum.mjs"), "utf8")).toBe(FIXED);
    expect(git(cwd, "status", "--porcelain")).toBe(" M sum.mjs\n");

    expect(await run(["Thanks", "--continue"])).toMatchObject({ status: 0, stdout: "Bye.\n" });
    const bodies = model.requests.map((request) => request.raw);
    expect(bodies).toHaveLength(5);
    for (const [index, body] of bodies.slice(1).entries()) {
      const earlier = bodies[index].slice(0, -"]}".length);
      expect(body.slice(0, earlier.length)).toBe(earlier);
    }
  });

  test.each([
    ["SIGINT", { status: 130 }, /stopped|interrupted/i],
    ["SIGKILL", { signal: "SIGKILL" }, /closed while this call ran/],
  ])("after %s amid three calls, each has one result and none runs again", async (signal, ending, interrupted) => {
    const calls = [
      bash("echo one | tee -a runs"),
      bash("echo two >> runs; touch began; sleep 30"),
      bash("echo three >> runs"),
    ];
    const { start, run, model, cwd } = await setUp([{ reasoning: "Three steps.", calls }, "Going on."], { api });
    const { child, done } = start(["Go", "--approval-mode", "auto"]);
    await until(() => existsSync(join(cwd, "began")));
    child.kill(signal);
    expect(await done).toMatchObject(ending);

    expect(await run(["go on", "--continue"])).toMatchObject({ status: 0, stdout: "Going on.\n" });
    expect(model.requests[1].results).toEqual([
      expect.stringContaining("one"),
      expect.stringMatching(interrupted),
      expect.stringMatching(/Not run|before this call ran/),
    ]);
    expect(readFileSync(join(cwd, "runs"), "utf8")).toBe("one\ntwo\n");
  });
});

test("a call that needs approval fails at once, and both the model and the user are told", async () => {
  const { run, model, cwd } = await setUp([{ calls: [bash("touch made")] }, "I could not."]);
  const { status, stderr } = await run(["Go", "--approval-mode", "prompt"]);
  expect(status).toBe(0);
  expect(stderr).toContain("needs approval");
  expect(model.requests[1].lastResult).toContain("needs approval");
  expect(existsSync(join(cwd, "made"))).toBe(false);
});

test("--approval-mode auto holds for that run alone", async () => {
  const { run, cwd } = await setUp(["Hello.", { calls: [bash("touch made")] }, "I could not."]);
  await run(["Hello", "--approval-mode", "auto"]);
  expect((await run(["Go", "--continue"])).stderr).toContain("needs approval");
  expect(existsSync(join(cwd, "made"))).toBe(false);
});

test.each([
  [[], "Give a prompt"],
  [["  "], "Give a prompt"],
  [["Hi", "--nope"], "--nope"],
  [["Hi", "--approval-mode", "yolo"], "takes one of"],
  [["Hi", "--cwd", "missing"], "does not exist"],
  [["Hi", "--model", "scripted"], "PROVIDER/ID"],
  [["Hi", "--model", "other/x"], '"other" is not set up'],
  [["Hi", "--continue"], "no conversation to continue"],
])("run %j is wrong usage", async (args, cause) => {
  const { run, model } = await setUp();
  expect(await run(args)).toMatchObject({ status: 2, stdout: "", stderr: expect.stringContaining(cause) });
  expect(model.requests).toEqual([]);
});

test.each([
  [undefined, "No model is set up"],
  ["tools: [", "config.yml"],
  ["tools: { approvalMode: sometimes }", "approvalMode"],
])("the settings %j end with status 2", async (settings, cause) => {
  const ended = await runCli(["run", "Hi"], { home: tempHome(settings), cwd: tempFolder() });
  expect(ended).toMatchObject({ status: 2, stderr: expect.stringContaining(cause) });
});

test("a refused request ends with status 1 and the server's reason", async () => {
  const { run } = await setUp([{ fault: { type: "status", status: 400, message: "No such parameter" } }]);
  expect(await run(["Hi"])).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringContaining("No such parameter"),
  });
});

const FRENCH = "Vérifiez que la dépendance est déjà installée, à côté du cœur.";
test.each([
  ["UTF-8", Buffer.from(`${FRENCH}\n`)],
  ["UTF-8 with a mark", Buffer.from(`\uFEFF${FRENCH}\r\n`)],
  ["UTF-16", Buffer.from(`\uFEFF${FRENCH}\r\n`, "utf16le")],
  ["Windows-1252", iconv.encode(FRENCH, "windows-1252")],
])("standard input in %s follows the prompt", async (_name, input) => {
  const { run, model } = await setUp(["Done."]);
  await run(["Translate:", "-"], input);
  expect(model.requests[0].lastUserText).toBe(`Translate:\n\n${FRENCH}`);
});

test("standard input can be the whole prompt, or add to it unasked", async () => {
  const { run, model } = await setUp(["One.", "Two."]);
  await run([], "Only this");
  await run(["Explain"], "a log");
  expect(model.requests.map((request) => request.lastUserText)).toEqual(["Only this", "Explain\n\na log"]);
});

test("binary standard input is refused", async () => {
  const { run } = await setUp();
  expect(await run([], Buffer.from([0x89, 0, 1, 2]))).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("not text"),
  });
});

test("--json prints only JSON lines, from start to end", async () => {
  const { run, cwd } = await setUp([{ calls: [bash("echo hi")] }, { text: "All done.", chunkSize: 3 }]);
  const lines = jsonLines((await run(["Go", "--json", "--approval-mode", "auto"])).stdout);
  expect(lines[0]).toMatchObject({ type: "start", version: 1, project: cwd, model: "test/scripted" });
  expect(lines.at(-1)).toEqual({ type: "end", outcome: "finished" });
  expect(lines.find(({ type }) => type === "result")).toMatchObject({ status: "ok", view: { exitCode: 0 } });
  expect(lines.flatMap(({ delta }) => (delta?.type === "text" ? delta.text : [])).join("")).toBe("All done.");
});

test("a reply that was retried reaches a pipe once", async () => {
  const { run } = await setUp([{ text: "The cause is", fault: { type: "close" } }, "The cause is a typo."]);
  expect(await run(["Why?"])).toMatchObject({
    stdout: "The cause is a typo.\n",
    stderr: expect.stringContaining("Trying again"),
  });
});

test("--continue keeps to the project, and refuses a conversation that is running", async () => {
  const { run, start, model } = await setUp([{ text: "Thinking", fault: { type: "pings" } }, "Elsewhere."]);
  const { child, done } = start(["First"]);
  await until(() => model.requests.length === 1);
  expect((await run(["Other", "--cwd", tempFolder()])).status).toBe(0);
  expect(await run(["Second", "--continue"])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Another Belay"),
  });
  child.kill("SIGINT");
  expect(await done).toMatchObject({ status: 130, stdout: "Thinking\n" });
});

test("an input that the parent leaves open does not hold the run up", async () => {
  const { home, cwd } = await setUp(["Hello."]);
  const { stdout } = await promisify(execFile)(process.execPath, [CLI, "run", "Hi"], {
    cwd,
    env: testEnvironment(home),
  });
  expect(stdout).toBe("Hello.\n");
});
