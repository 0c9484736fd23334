import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { Ledger } from "../../main/processes/ledger.ts";
import { identityOf } from "../../main/system/process-identity.ts";
import { startCli } from "../support/cli.ts";
import { removeFolder, tempFolder } from "../support/folders.ts";
import { follow, startConversation, startHost } from "../support/host.ts";
import { eventually, isAlive, openShellForTest as open, pidIn, STUBBORN } from "../support/shell-checks.ts";

describe("jobs", () => {
  test.each([
    "(while :; do echo tick; sleep 1; done) &",
    "setsid sleep 40 &",
    "env -i nohup sleep 40 >/dev/null 2>&1 &",
  ])("%j does not hold the call, and becomes a job", async (start) => {
    const { bash, methods, project } = open();
    const { text, view } = await bash(`${start} echo $! >child.pid; echo up`);
    expect(text).toMatch(/^up$.*job 1\]$/ms);
    expect((await bash("echo next")).text).toBe("next\n");
    const pid = await pidIn(project);
    expect(isAlive(pid)).toBe(true);
    expect(methods["jobs.list"]({})).toMatchObject([{ id: view.jobId, running: true }]);
    await methods["jobs.stop"]({ id: view.jobId });
    await eventually(() => isAlive(pid)).toBe(false);
    expect(methods["jobs.list"]({})).toMatchObject([{ running: false }]);
  });

  test("a child left by a long headless command lives on", async () => {
    const { bash, job } = open();
    await bash("sleep 0.6; (until [ -e go ]; do sleep 0.05; done; echo alive) &");
    await bash("touch go");
    expect((await job({ action: "wait", id: "1" })).text).toMatch(/^alive\n/);
    expect((await job({ action: "list" })).text).toMatch(/^Job 1 .* exited with code 0$/);
  });

  test("a job's last output is kept however late the terminal passes it on", async () => {
    const { bash, job, processes, project } = open();
    const track = vi.spyOn(processes.ledger, "track");
    await bash("(until [ -e go ]; do sleep 0.05; done; echo last words) & echo $! >child.pid");
    const terminal = track.mock.results[0].value.child;
    const pid = await pidIn(project);
    terminal.pause();
    writeFileSync(join(project, "go"), "");
    await eventually(() => isAlive(pid)).toBe(false);
    expect((await job({ action: "wait", id: "1", timeout: 1 })).text).toContain("is running");
    terminal.resume();
    expect((await job({ action: "wait", id: "1" })).text).toMatch(/^last words\n.*exited with code 0/s);
  });

  test.each([
    [{ command: "sleep 40 &" }, 1],
    [{ command: "true", background: true }, 0],
  ])("after a restart, the model hears once of a job that was still running: %j", async (input, times) => {
    const script = [{ calls: [{ name: "bash", input }] }, "Up.", "Two.", "Three."];
    const { conversation, host, home, model } = await startConversation({ script, approvalMode: "auto" });
    await conversation.turn("one");
    await host.close();
    const resumed = await follow(startHost(home), conversation.id);
    await resumed.turn("two");
    await resumed.turn("three");
    for (const { body } of model.requests.slice(-2)) {
      expect(JSON.stringify(body).split("jobs that were running have ended")).toHaveLength(times + 1);
    }
  });

  test("a server has a URL, takes input, gives only new lines and is not started twice", async () => {
    const { bash, job, methods, announced } = open();
    const command = String.raw`printf 'See https://example.com/docs\nOn \e[1mhttp://0.0.0.0:\e[0m5173/.\n'; while read -r l; do echo "got $l"; done`;
    await bash(command, { background: true });
    await eventually(() => methods["jobs.list"]({})[0].url).toBe("http://localhost:5173/");
    expect(announced).toContainEqual({ type: "stale", method: "jobs.list" });
    expect(await bash(command, { background: true })).toEqual({ text: expect.stringContaining("Not started again") });
    await job({ action: "read", id: 1 });

    let seen = (await job({ action: "send", id: "1", text: "ping" })).text;
    if (!seen.includes("got ping")) seen = (await job({ action: "wait", id: "1", text: "got ping" })).text;
    expect(seen).toContain("got ping");
    expect(seen).not.toMatch(/^See /m);
    expect((await job({ action: "read", id: "1" })).text).toMatch(/^\(no new output\)\n.* is running at http/);
    expect((await job({ action: "stop", id: "1" })).text).toContain("was stopped");
    await expect(job({ action: "send", id: "1", text: "x" })).rejects.toThrow("takes no input");
    await expect(job({ action: "read", id: "9" })).rejects.toThrow("no job 9");
  });

  test("a restart ends the job and runs it once more, under its number and in its folder", async () => {
    const { bash, job, methods, notices, project } = open({ files: { "web/index.html": "" } });
    await bash(`echo started >> runs; echo http://localhost:1/; cd ..; ${STUBBORN}`, { background: true, cwd: "web" });
    const pid = await pidIn(project);
    await Promise.all([methods["jobs.restart"]({ id: "1" }), methods["jobs.restart"]({ id: "1" })]);
    await eventually(() => methods["jobs.list"]({})).toMatchObject([{ id: "1", url: "http://localhost:1/" }]);
    await eventually(() => isAlive(pid)).toBe(false);
    expect(readFileSync(join(project, "web/runs"), "utf8")).toBe("started\nstarted\n");
    expect(notices).toEqual(["You restarted job 1."]);
    await expect(job({ action: "read" })).rejects.toThrow(/needs the id.*Job 1 .* is running/s);
  });

  test("wait sees text that a flood has pushed out of sight", async () => {
    const { bash, job, project } = open();
    await bash("until [ -e go ]; do sleep 0.05; done; echo READY; seq 100000; sleep 600", { background: true });
    const waiting = job({ action: "wait", id: "1", text: "READY", timeout: 600 });
    writeFileSync(join(project, "go"), "");
    expect((await waiting).text).toMatch(/^READY\n.*is running\]$/s);
  });

  test("input to a job is judged as a command", async () => {
    const { bash, plan, project } = open();
    await bash("cat", { background: true });
    const { effects } = await plan("job", { action: "send", id: "1", text: "git push" });
    expect(effects).toContainEqual({ kind: "command", command: "git push", cwd: project });
    expect((await plan("job", { action: "read", id: "1" })).effects).toEqual([]);
  });

  test("the user can send a command to the background, and the model hears of its end", async () => {
    const { begin, job, methods, notices, project } = open({ interactive: true });
    const call = begin("bash", { command: "until [ -e go ]; do sleep 0.05; done; echo late; exit 4" });
    await eventually(() => call.views.length).toBeGreaterThan(0);
    methods["jobs.background"]({ terminalId: call.views[0].terminalId });
    expect(await call.result).toMatchObject({ status: "ok", view: { jobId: "1" } });
    call.stop();
    writeFileSync(join(project, "go"), "");
    await eventually(() => notices).toEqual([expect.stringContaining("exited with code 4")]);
    expect((await job({ action: "read", id: "1" })).text).toMatch(/^late\n/);
  });
});

describe("ending a tree", () => {
  const ESCAPED = `setsid ${STUBBORN}`;
  const WITHOUT_MARK = `setsid env -i ${STUBBORN}`;

  test.each([STUBBORN, ESCAPED, WITHOUT_MARK])("Stop ends %j", async (command) => {
    const { begin, project } = open();
    const call = begin("bash", { command });
    const pid = await pidIn(project);
    call.stop();
    expect((await call.result).status).toBe("interrupted");
    await eventually(() => isAlive(pid)).toBe(false);
  });

  test.runIf(process.platform === "linux")("a daemon without parent, session or environment is a job too", async () => {
    const { bash, methods, project } = open();
    const { view } = await bash(`(setsid env -i ${STUBBORN} >/dev/null 2>&1 &); until [ -s child.pid ]; do :; done`);
    const pid = await pidIn(project);
    await methods["jobs.stop"]({ id: view.jobId });
    await eventually(() => isAlive(pid)).toBe(false);
  });

  test("a timeout does too, and says so", async () => {
    const { bash, project } = open();
    const result = await bash(`echo early; ${STUBBORN}`, { timeout: 2 });
    expect(result).toMatchObject({ status: "error", view: { timedOut: true } });
    expect(result.text).toMatch(/^early\n\[Timed out after 2 s/);
    const pid = await pidIn(project);
    await eventually(() => isAlive(pid)).toBe(false);
  });

  test("Stop spares jobs; quitting leaves nothing, and touches nothing else", async () => {
    const bystander = sleeper({});
    const { bash, begin, home, processes, project } = open();
    await bash(ESCAPED, { background: true });
    const pid = await pidIn(project);
    const call = begin("bash", { command: "touch started; sleep 600" });
    await eventually(() => existsSync(join(project, "started"))).toBe(true);
    call.stop();
    await call.result;
    expect(isAlive(pid)).toBe(true);
    await processes.close();
    expect([isAlive(pid), isAlive(bystander)]).toEqual([false, true]);
    expect(readdirSync(join(home, "processes"))).toEqual([]);
  });

  test.each(["SIGINT", "SIGTERM", "SIGHUP", "SIGKILL"])("nothing outlives the command line after %s", async (name) => {
    const inputs = [{ command: ESCAPED, cwd: "job", background: true }, { command: STUBBORN }];
    const script = [{ calls: inputs.map((input) => ({ name: "bash", input })) }];
    const { home, project } = await startConversation({ script, files: { "job/keep": "" }, interactive: false });
    const { child, done } = startCli(["run", "Go", "--approval-mode", "auto"], { home, cwd: project });
    const pids = [await pidIn(join(project, "job")), await pidIn(project)];
    child.kill(name);
    await done;
    await eventually(() => pids.filter(isAlive)).toEqual([]);
    await eventually(() => readdirSync(join(home, "processes"))).toEqual([]);
  });

  test("the next launch ends what a dead Belay left, but trusts no old pid and spares a living Belay", async () => {
    const home = tempFolder();
    onTestFinished(() => removeFolder(home));
    const [deadMark, livingMark] = [0, 1].map(() => `BELAY_CHILD_${randomBytes(8).toString("hex")}`);
    const [orphan, heirToThePid, inUse] = [sleeper({ [deadMark]: "1" }), sleeper({}), sleeper({ [livingMark]: "1" })];
    const record = (owner, tree) => {
      mkdirSync(join(home, `processes/${owner}-0`), { recursive: true });
      writeFileSync(join(home, `processes/${owner}-0/ledger.json`), JSON.stringify({ version: 1, trees: [tree] }));
    };
    // Its pid has since gone to another process.
    record(`${heirToThePid}-1`, { mark: deadMark, root: heirToThePid });
    record(identityOf(process.pid), { mark: livingMark, root: inUse });
    await new Ledger(home).close();
    expect([orphan, heirToThePid, inUse].map(isAlive)).toEqual([false, true, true]);
    expect(readdirSync(join(home, "processes"))).toEqual([`${identityOf(process.pid)}-0`]);
  });
});

function sleeper(env) {
  const child = spawn("/bin/sleep", ["600"], { env, stdio: "ignore" });
  onTestFinished(() => void child.kill());
  return child.pid;
}
