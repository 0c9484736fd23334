import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { describe, expect, test, vi } from "vitest";
import { CLI, runCli, startCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { ran, replied, said, seedConversation } from "../support/history.ts";
import { tempHome, testEnvironment } from "../support/home.ts";
import { follow, startConversation, startHost } from "../support/host.ts";
import { isAlive, pidIn, STUBBORN } from "../support/processes.ts";

const PATIENCE = { timeout: 20_000, interval: 10 };
const NEVER_ENDS = { text: "Working", fault: { type: "pings" } };
const REFUSED = { fault: { type: "status", status: 400 } };
const bash = (command: string, more = {}) => ({ calls: [{ name: "bash", input: { command, ...more } }] });
const list = (host) => host.request("conversations.list", {});
const listed = async (host, id: string) => (await list(host)).find((each) => each.id === id);
const comesTo = (host, id: string, fields: object) =>
  expect.poll(() => listed(host, id), PATIENCE).toMatchObject(fields);

async function begin(host, project: string, text: string) {
  const { id } = await host.request("conversations.create", { project, approvalMode: "auto" });
  await host.request("conversations.send", { id, text });
  return id;
}

async function unwatchedTurn(host, id: string, text: string) {
  await host.request("conversations.send", { id, text });
  await comesTo(host, id, { activity: "idle" });
}

describe("the list", () => {
  test("failed and unread survive a restart, until the conversation is seen and goes on", async () => {
    const { host, home, project, conversation } = await startConversation({ script: ["Seen", REFUSED, "Mended"] });
    await conversation.turn("Watched");
    const id = await begin(host, project, "Not watched");
    await comesTo(host, id, { activity: "failed", unread: true });
    await host.close();

    const restarted = startHost(home);
    expect(await listed(restarted, conversation.id)).toMatchObject({ activity: "idle", unread: false });
    expect(await listed(restarted, id)).toMatchObject({ activity: "failed", unread: true });
    const client = await follow(restarted, id);
    await comesTo(restarted, id, { activity: "failed", unread: false });
    await client.turn("Again");
    await comesTo(restarted, id, { activity: "idle", unread: false });
  });

  test("shows what the command line does meanwhile, even when it is killed", async () => {
    const { host, home, project, conversation } = await startConversation({ script: ["One", "Two", NEVER_ENDS] });
    await conversation.turn("In the window");
    await list(host);
    await runCli(["run", "--continue", "From the shell"], { home, cwd: project });
    await conversation.until(() => conversation.entries("assistant").length === 2);

    const { child, done } = startCli(["run", "Another"], { home, cwd: project });
    await expect
      .poll(async () => (await list(host))[0], PATIENCE)
      .toMatchObject({ title: "Another", activity: "running" });
    const [{ id }] = await list(host);
    for (const request of [
      host.request("history.delete", { id }),
      host.request("history.archive", { id, archived: true }),
    ])
      await expect(request).rejects.toThrow("Another Belay process");
    child.kill("SIGKILL");
    await done;
    await comesTo(host, id, { activity: "idle" });
  });

  test("names, pins and the archive outlive the summary cache, and order the sidebar", async () => {
    const [home, project] = [tempHome(), tempFolder()];
    const [a, b, c, d, e] = [..."abcde"].map((word) => seedConversation(home, project, [said(word)]));
    const host = startHost(home);
    await host.request("history.rename", { id: a, name: "  日本語 <b>\nname " });
    await host.request("history.pin", { id: a, pinned: true });
    await host.request("history.archive", { id: e, archived: true });
    await host.close();
    for (const id of [a, e]) rmSync(join(home, "conversations", id, "summary.json"));

    const restarted = startHost(home);
    const page = async (archivedLimit: number, selectedId?: string) =>
      (
        await restarted.request("history.overview", {
          projects: [{ path: project, limit: 1, archivedLimit }],
          selectedId,
        })
      ).projects[0];
    expect(await page(0)).toMatchObject({
      conversations: [{ title: "日本語 <b> name" }, { id: d }],
      older: 2,
      archived: 1,
    });
    expect((await page(1, b)).conversations.map(({ id }) => id)).toEqual([a, d, b, e]);
    expect(await restarted.request("history.latest", { project })).toEqual({ id: d });
    await restarted.request("history.rename", { id: a, name: "" });
    expect(await listed(restarted, a)).toMatchObject({ title: "a", pinned: true });

    writeFileSync(join(home, "conversations", c, "details.json"), "{ damaged");
    expect(await listed(startHost(home), c)).toMatchObject({ title: "c" });
    await expect(restarted.request("history.pin", { id: c, pinned: true })).rejects.toThrow("not valid JSON");
  });

  test("deleting ends the turn and its jobs, and removes that folder alone", async () => {
    const script = [bash(STUBBORN, { background: true }), NEVER_ENDS];
    const { host, home, project, conversation, model } = await startConversation({ script, approvalMode: "auto" });
    const other = seedConversation(home, project, [said("Stays")]);
    symlinkSync(project, join(home, "conversations", conversation.id, "link"));
    await conversation.send("Serve");
    const pid = await pidIn(project);
    await vi.waitUntil(() => model.requests.length === 2, PATIENCE);
    const { id } = conversation;
    await expect(host.request("history.archive", { id, archived: true })).rejects.toThrow("stop it");
    await host.request("history.delete", { id });
    await host.close();
    expect(isAlive(pid)).toBe(false);
    expect(readdirSync(join(home, "conversations"))).toEqual([other]);
    expect(readdirSync(project)).toEqual(["child.pid"]);
    for (const bad of [id, "..", `${other}_x`])
      await expect(host.request("history.delete", { id: bad })).rejects.toThrow();
  });
});

describe("titles", () => {
  const settings = { modelRoles: { default: "test/scripted", smol: "test/small" } };

  test("come from the first message, with no request of their own", async () => {
    const { host, conversation, model } = await startConversation({ script: ["Done"] });
    await conversation.turn("```js\nfix   the\tparser\n```");
    await host.close();
    expect(await listed(host, conversation.id)).toMatchObject({ title: "fix the parser" });
    expect(model.requests).toHaveLength(1);
  });

  test("are rewritten once by the smol model, but never headless", async () => {
    const script = ["Done", '"Parser repair."\nHope that helps', "More", "Headless"];
    const { host, home, project, conversation, model } = await startConversation({ script, settings });
    await conversation.turn("Please fix it");
    await comesTo(host, conversation.id, { title: "Parser repair" });
    await conversation.turn("Go on");
    await runCli(["run", "Hello"], { home, cwd: project });
    expect(model.requests.map((request) => request.model)).toEqual(["scripted", "small", "scripted", "scripted"]);
  });

  test("never replace a name, even one given while the model writes", async () => {
    const { host, home, conversation, model } = await startConversation({ settings });
    model.push("Done", () =>
      host.request("history.rename", { id: conversation.id, name: "Mine" }).then(() => "Theirs"),
    );
    await conversation.turn("Please fix it");
    const details = join(home, "conversations", conversation.id, "details.json");
    await vi.waitUntil(() => existsSync(details) && readFileSync(details, "utf8").includes("Theirs"), PATIENCE);
    expect(await listed(host, conversation.id)).toMatchObject({ title: "Mine" });
  });
});

test("search ignores case and accents, ranks titles first, and keeps up with changes", async () => {
  const { host, home, project, conversation } = await startConversation({ script: ["Try the CAFÉ cache"] });
  const titled = seedConversation(home, project, [said("Cafe\u0301 cache")]);
  const phrase = seedConversation(home, project, [
    said("Hello"),
    replied(`${"word ".repeat(99)}the Café cache is cold`),
  ]);
  const apart = seedConversation(home, project, [said("Hi"), ran("rm cache/cafe.txt", "hidden output")]);
  seedConversation(home, project, [
    said("Hi"),
    replied("café cache, left behind"),
    { ...replied("Other"), parentId: "e0" },
  ]);
  const search = async (query: string) => (await host.request("history.search", { query })).hits;
  const ids = async (query: string) => (await search(query)).map((hit) => hit.conversation.id);

  expect(await ids("CAFE  cache")).toEqual([titled, phrase, apart]);
  expect((await search("cafe cache"))[1].message).toMatchObject({
    entryId: "e1",
    excerpt: expect.stringMatching(/^….*the Café cache is cold$/),
  });
  expect(await ids(".*")).toEqual([]);
  await conversation.turn("Question");
  await host.request("history.delete", { id: titled });
  await host.request("history.rename", { id: apart, name: "Straße" });
  await expect.poll(() => ids("cafe cache"), PATIENCE).toEqual([conversation.id, phrase, apart]);
  await expect.poll(() => ids("STRASSE"), PATIENCE).toEqual([apart]);
});

test("/export writes Markdown from the command line, and replaces no file", async () => {
  const { home, project } = await startConversation({ files: { "notes.md": "mine" } });
  const run = (...args: string[]) => runCli(["run", ...args], { home, cwd: project });
  expect(await run("/export")).toMatchObject({ status: 2, stderr: expect.stringContaining("--continue") });
  seedConversation(home, project, [said("Fix <b>it</b>"), ran("cat a.md", "```\ninner\n```"), replied("**Done** <i>")]);

  expect(await run("--continue", "/export")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("belay-fix-b-it-b.md"),
  });
  await run("--continue", "/export");
  expect(await run("--continue", "/export notes.md")).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("exists"),
  });
  expect(readdirSync(project)).toEqual(["belay-fix-b-it-b-2.md", "belay-fix-b-it-b.md", "notes.md"]);
  expect(readFileSync(join(project, "notes.md"), "utf8")).toBe("mine");
  const markdown = readFileSync(join(project, "belay-fix-b-it-b.md"), "utf8");
  for (const part of ["# Fix \\<b\\>it\\</b\\>\n", "````text\n```\ninner\n```\n````", "**Done** \\<i>"])
    expect(markdown).toContain(part);
});

test("a log that can grow no further gives an error, stays whole, and goes on once there is room", async () => {
  const script = [
    "First",
    { text: "x".repeat(100_000), calls: [{ name: "write", input: { path: "a", content: "a" } }] },
    "Third",
  ];
  const { home, project, conversation, model } = await startConversation({ script });
  await conversation.turn("One");
  const args = [
    "-c",
    'ulimit -f 64 && exec "$@"',
    "bash",
    process.execPath,
    CLI,
    "run",
    "--continue",
    "--approval-mode",
    "auto",
    "Two",
  ];
  const failure = await promisify(execFile)("bash", args, { cwd: project, env: testEnvironment(home) }).catch(
    (error) => error,
  );
  expect(failure).toMatchObject({ code: 1, stderr: expect.stringContaining("Cannot save the conversation: EFBIG") });
  expect(readdirSync(project)).toEqual([]);
  const log = readFileSync(join(home, "conversations", conversation.id, "log.jsonl"), "utf8");
  expect(
    log
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line).type),
  ).toContain("notice");

  expect(await runCli(["run", "--continue", "Three"], { home, cwd: project })).toMatchObject({
    status: 0,
    stdout: "Third\n",
  });
  expect(model.requests[2].raw).toMatch(/One.*First.*Two.*Three/);
});

test("eight conversations run at once, each with its own shell and history", async () => {
  const names = [..."abcdefgh"];
  const meet = `until [ "$(ls | wc -l)" -eq 8 ]; do sleep 0.05; done`;
  const script = ({ lastUserText: name, results }) =>
    results.length > 0 ? `Got ${results[0].trim()}` : bash(`export N=${name}; touch $N; ${meet}; echo $N`);
  const { host, project, model } = await startConversation({ script });
  const ids = await Promise.all(names.map((name) => begin(host, project, name)));
  for (const [index, id] of ids.entries()) {
    await comesTo(host, id, { activity: "idle", unread: true });
    expect((await follow(host, id)).entries("assistant").at(-1).parts[0].text).toBe(`Got ${names[index]}`);
  }
  expect(model.rejections).toEqual([]);
});

describe("a conversation that is idle and out of sight", () => {
  test("goes on with its whole history, its shell's state and its jobs", async () => {
    const script = [bash("cd sub && export KEPT=yes"), bash(STUBBORN, { background: true }), "Ready"];
    const { host, project, model } = await startConversation({ script, files: { "sub/a": "" } });
    const id = await begin(host, project, "Set up");
    await comesTo(host, id, { activity: "idle" });
    const pid = await pidIn(join(project, "sub"));
    const before = model.requests.at(-1).messages;
    for (let other = 0; other < 5; other++) {
      model.push("Fine");
      await comesTo(host, await begin(host, project, "Other"), { activity: "idle" });
    }
    model.push(bash('echo "$KEPT $PWD"'), "Done");
    await unwatchedTurn(host, id, "Go on");
    expect(model.requests.at(-1).messages.slice(0, before.length)).toEqual(before);
    expect(model.requests.at(-1).lastResult).toContain(`yes ${project}/sub`);
    expect(isAlive(pid)).toBe(true);
  });

  test("gives its memory back, so that fifty of them hold no more than ten", async () => {
    setFlagsFromString("--expose-gc");
    const collect = runInNewContext("gc");
    const { host, home, project } = await startConversation();
    const heapAfter = async (switches: number) => {
      for (let each = 0; each < switches; each++) {
        const id = seedConversation(home, project, [said("Big"), ran("cat", "x".repeat(2_000_000))]);
        const leave = await host.subscribe("conversation", id, () => {});
        await host.request("conversations.configure", { id, planning: true });
        leave();
      }
      await list(host);
      collect();
      const { heapUsed, external } = process.memoryUsage();
      return heapUsed + external;
    };
    const afterTen = await heapAfter(10);
    await heapAfter(40);
    // Buffers are freed some time after a collection.
    await expect.poll(async () => (await heapAfter(0)) - afterTen, PATIENCE).toBeLessThan(15_000_000);
  });
});
