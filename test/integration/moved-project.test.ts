import { cpSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { follow, startConversation } from "../support/host.ts";

const PATIENCE = { timeout: 20_000 };
const call = (name: string, input: object) => ({ calls: [{ name, input }] });

async function workedIn() {
  const parent = tempFolder({ "old/sub/a.txt": "one\n" });
  const [project, moved] = [join(parent, "old"), join(parent, "new nämé")];
  const script = [call("bash", { command: "cd sub" }), call("read", { path: "sub/a.txt" }), "Ready"];
  const started = await startConversation({ project, script, approvalMode: "auto" });
  await started.host.request("projects.open", { path: project });
  await started.conversation.turn("Begin");
  const resume = (cwd: string, prompt = "Go on") =>
    runCli(["run", "--continue", "--approval-mode", "auto", prompt], { home: started.home, cwd });
  const projectsOf = async () => (await started.host.request("conversations.list", {})).map((each) => each.project);
  return { ...started, moved, resume, projectsOf };
}

test("--continue follows a renamed folder, and nothing acts on the copy left at the old path", async () => {
  const { project, moved, model, resume, projectsOf } = await workedIn();
  const header = model.requests.at(-1).lastResult.split("\n")[0];
  renameSync(project, moved);
  cpSync(moved, project, { recursive: true });

  model.push(call("bash", { command: "pwd" }), call("read", { path: "sub/a.txt" }), "Done", "Again");
  expect(await resume(moved)).toMatchObject({ status: 0 });
  const [told, afterPwd, afterRead] = model.requests.slice(3);
  expect(told.system).toContain(moved);
  expect(told.raw).toContain(`moved from ${project} to ${moved}`);
  expect(afterPwd.lastResult).toContain(join(moved, "sub"));
  expect(afterRead.lastResult).toMatch(/^\[sub\/a.txt#/);
  expect(afterRead.lastResult).not.toContain(header);
  await resume(moved);
  expect(model.requests.at(-1).raw.match(/moved from/g)).toHaveLength(1);
  await expect.poll(projectsOf, PATIENCE).toEqual([moved]);
  expect(await resume(project)).toMatchObject({ status: 2, stderr: expect.stringContaining(`moved to ${moved}`) });
});

test("opening the moved folder brings its conversations, there and back, and a copy brings none", async () => {
  const { host, project, moved, model, conversation, projectsOf } = await workedIn();
  const copy = `${project} copy`;
  cpSync(project, copy, { recursive: true });
  renameSync(project, moved);
  await host.request("projects.open", { path: copy });
  await expect(host.request("history.latest", { project: copy })).rejects.toThrow("no conversation");

  await host.request("projects.open", { path: moved });
  const listed = async () => (await host.request("projects.list", {})).map(({ path }) => path);
  await expect.poll(listed, PATIENCE).toEqual([moved, copy]);
  expect(await projectsOf()).toEqual([moved]);
  model.push("Here");
  const reopened = await follow(host, conversation.id);
  expect(await reopened.turn("Go on")).toBe("finished");
  expect(reopened.state.project).toBe(moved);

  renameSync(moved, project);
  await host.request("projects.open", { path: project });
  await expect.poll(projectsOf, PATIENCE).toEqual([project]);
});

test("a folder that went to another disk is located by hand, and later ones at its old path stay", async () => {
  const { host, home, project, moved, model, resume, projectsOf } = await workedIn();
  cpSync(project, moved, { recursive: true });
  const locate = () => runCli(["run", `/locate ${project}`], { home, cwd: moved });
  expect(await locate()).toMatchObject({ status: 2 });
  rmSync(project, { recursive: true });
  expect(await resume(moved)).toMatchObject({ status: 2, stderr: expect.stringContaining("/locate") });
  expect(await locate()).toMatchObject({ status: 0, stdout: expect.stringContaining("1 conversation") });

  model.push("Here", "New");
  expect(await resume(moved)).toMatchObject({ status: 0, stdout: "Here\n" });
  mkdirSync(project);
  await runCli(["run", "Fresh"], { home, cwd: project });
  await expect.poll(projectsOf, PATIENCE).toEqual([project, moved]);
  await expect(host.request("history.locate", { from: project, to: `${moved}/none` })).rejects.toThrow(
    "does not exist",
  );
});

test("a folder that is cloned again at the same path is the same project, and is the one followed", async () => {
  const { host, project, moved, model, conversation, resume, projectsOf } = await workedIn();
  const backup = `${project}.bak`;
  renameSync(project, backup);
  cpSync(backup, project, { recursive: true });
  model.push(call("bash", { command: "pwd -P" }), "Fine", "Restored", "Moved");
  expect(await conversation.turn("Go on")).toBe("finished");
  expect(conversation.results().at(-1).text).toContain(join(project, "sub"));
  await expect(host.request("history.latest", { project: backup })).rejects.toThrow("no conversation");

  rmSync(project, { recursive: true });
  cpSync(backup, project, { recursive: true });
  expect(await resume(project)).toMatchObject({ status: 0, stdout: "Restored\n" });
  renameSync(project, moved);
  expect(await resume(moved)).toMatchObject({ status: 0, stdout: "Moved\n" });
  await expect.poll(projectsOf, PATIENCE).toEqual([moved]);
});

test("locating the wrong folder is put right by locating again, and that folder keeps its own", async () => {
  const { host, home, project, moved, model, projectsOf } = await workedIn();
  const wrong = tempFolder();
  model.push("Its own");
  await runCli(["run", "Hello"], { home, cwd: wrong });
  cpSync(project, moved, { recursive: true });
  rmSync(project, { recursive: true });
  await host.request("history.locate", { from: project, to: wrong });
  await expect.poll(projectsOf, PATIENCE).toEqual([wrong, wrong]);
  await runCli(["run", `/locate ${project}`], { home, cwd: moved });
  await expect.poll(projectsOf, PATIENCE).toEqual([wrong, moved]);
});
