import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { runCli, startCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { startConversation } from "../support/host.ts";
import { openKernelsForTest } from "../support/kernel-checks.ts";
import { startModel } from "../support/model/index.ts";
import { PIXEL } from "../support/pixel.ts";
import { eventually, isAlive, pidIn } from "../support/shell-checks.ts";

const cell = (language: string, code: string, extra = {}) => ({
  calls: [{ name: "eval", input: { language, code, ...extra } }],
});
const ALLOW_EVAL = { tools: { approvalMode: "custom", approval: { eval: "allow" } } };

/** A project whose own interpreter leaves a trace when it is started. */
function projectWithTracedPython() {
  const project = tempFolder({
    ".venv/bin/python": '#!/bin/sh\necho >started\nexec python3 "$@"\n',
    ".venv/pyvenv.cfg": "",
  });
  chmodSync(join(project, ".venv/bin/python"), 0o755);
  return { project, wasStarted: () => existsSync(join(project, "started")) };
}

async function headless(script) {
  const model = await startModel(script);
  onTestFinished(() => model.close());
  return { model, home: tempHome(model.config()), told: () => model.requests.at(-1).messages.at(-1).text };
}

test("offers the languages that are found and switched on, without running any", async () => {
  const bin = tempFolder({ julia: "#!/bin/sh\necho >$0.ran\n", ruby: "not executable" });
  chmodSync(join(bin, "julia"), 0o755);
  const offered = async (settings) => {
    const tools = await openKernelsForTest({ variables: { PATH: bin }, settings }).tools();
    return tools.map((tool) => tool.input.shape.language.options);
  };
  expect(await offered({})).toEqual([["js", "jl"]]);
  expect(await offered({ eval: { js: false, jl: false } })).toEqual([]);
  expect(existsSync(join(bin, "julia.ran"))).toBe(false);
});

test("names the cause when the chosen interpreter is missing or does not start", async () => {
  const settings = { python: { interpreter: "/nowhere/python" }, ruby: { interpreter: "./broken" } };
  const { run, project } = openKernelsForTest({
    settings,
    files: { broken: "#!/bin/sh\necho no such version; exit 7" },
  });
  chmodSync(join(project, "broken"), 0o755);
  await expect(run("py", "1")).rejects.toThrow("python.interpreter names /nowhere/python");
  expect((await run("rb", "1")).text).toMatch(/^no such version\n.*did not start as a Ruby kernel \(exit code 7\)/);
});

test("says so when the system cannot run the interpreter at all", async () => {
  const { run, project } = openKernelsForTest({ files: { "venv/bin/python": "#!/moved/away/python\n" } });
  chmodSync(join(project, "venv/bin/python"), 0o755);
  expect((await run("py", "1")).text).toMatch(/venv.bin.python did not start.*ENOENT/);
});

test("a kernel has the user's variables, less the providers' keys", async () => {
  const { run } = openKernelsForTest({ variables: { KIT_HOME: "/kit", PROVIDER_KEY: "secret" } });
  const { text } = await run("js", 'console.log(require("child_process").execSync("env").toString())');
  expect(text).toContain("KIT_HOME=/kit");
  expect(text).not.toMatch(/PROVIDER_KEY|ELECTRON_RUN_AS_NODE/);
});

test("an untrusted project's interpreter waits for an approval that names it, even when eval is allowed", async () => {
  const { project, wasStarted } = projectWithTracedPython();
  const script = [cell("py", "1"), cell("py", "x = 2"), cell("py", "x"), "Done."];
  const { conversation } = await startConversation({ script, project, settings: ALLOW_EVAL });
  await conversation.send("Go");
  const denied = await conversation.answer({ choice: "deny" });
  expect(denied.decision.reason).toContain(".venv/bin/python");
  await conversation.approval();
  expect(wasStarted()).toBe(false);
  await conversation.answer();
  await conversation.ended();
  expect(wasStarted()).toBe(true);
  expect(conversation.results().at(-1).text).toBe("2");
});

test("a trusted project's interpreter needs no approval of its own", async () => {
  const { project, wasStarted } = projectWithTracedPython();
  const model = await startModel([cell("py", "1"), "Done."]);
  onTestFinished(() => model.close());
  await runCli(["run", "Go", "--cwd", project, "--trust"], { home: tempHome({ ...model.config(), ...ALLOW_EVAL }) });
  expect(wasStarted()).toBe(true);
});

test("a cell asks while a command is denied, since no rule can see into it", async () => {
  const settings = { tools: { approvalMode: "auto", commands: [{ match: "touch *", policy: "deny" }] } };
  const script = [cell("py", 'import os; os.system("touch m")'), "Done."];
  const { conversation, project } = await startConversation({ script, settings });
  await conversation.send("Go");
  expect((await conversation.answer({ choice: "deny" })).decision.reason).toContain("deny rules");
  await conversation.ended();
  expect(existsSync(join(project, "m"))).toBe(false);
});

test("a displayed image reaches the model", async () => {
  const script = [cell("js", `display(Buffer.from("${PIXEL}", "base64"))`), "Done."];
  const { conversation, model } = await startConversation({ script, settings: ALLOW_EVAL, api: "anthropic" });
  await conversation.turn("Go");
  expect(JSON.stringify(model.requests.at(-1).body)).toContain(`"data":"${PIXEL}"`);
});

test("a headless run in auto mode uses the project's virtual environment, and a later run hears of the lost state", async () => {
  const project = tempFolder();
  execFileSync("python3", ["-m", "venv", "--without-pip", join(project, ".venv")]);
  const code = "import sys, shutil; print(sys.prefix, shutil.which('python'))";
  const { model, home, told } = await headless([cell("py", code), "Done."]);
  const args = ["run", "Go", "--cwd", project, "--approval-mode", "auto"];
  expect((await runCli(args, { home })).status).toBe(0);
  expect(told()).toBe(`${project}/.venv ${project}/.venv/bin/python`);

  model.push(cell("py", "sys"), "Done.");
  await runCli([...args, "--continue"], { home });
  expect(told()).toMatch(/NameError.*variables and imports are lost/s);
});

test.each(["SIGINT", "SIGKILL"])("a busy kernel and its child do not outlive Belay's %s", async (signal) => {
  const project = tempFolder();
  const code = `File.write("kernel.pid", $$); File.write("child.pid", spawn("sleep 120", pgroup: true)); loop {}`;
  const { home } = await headless([cell("rb", code)]);
  const { child, done } = startCli(["run", "Go", "--cwd", project, "--approval-mode", "auto"], { home });
  const pids = [await pidIn(project), Number(readFileSync(join(project, "kernel.pid"), "utf8"))];
  child.kill(signal);
  await done;
  await eventually(() => pids.filter(isAlive)).toEqual([]);
});

test("a project that is gone is named as the reason why no kernel starts", async () => {
  const kernels = openKernelsForTest();
  rmSync(kernels.project, { recursive: true });
  const text = `[There is no folder ${kernels.project}]`;
  expect(await kernels.run("js", "1")).toMatchObject({ status: "error", text });
});
