import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test } from "vitest";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { startStandIn } from "../support/hindsight.ts";
import { allTextUnder, asking, eventually, GITHUB_TOKEN, retain, startWithMemory } from "../support/memory.ts";

const FACT = "Releases go out with make ship-it";

async function standIn(options = {}) {
  const server = await startStandIn(options);
  onTestFinished(() => server.close());
  return server;
}

async function start({ hindsight = {}, token = undefined, ...options } = {}) {
  const server = await standIn({ token });
  const settings = { memory: { backend: "hindsight" }, hindsight: { apiUrl: server.url, ...hindsight } };
  const started = await startWithMemory({ settings, ...options });
  const retained = (count: number) => eventually(() => expect(server.retained).toHaveLength(count));
  return { server, retained, ...started };
}

const notices = (conversation) => conversation.entries("notice").map(({ text }) => text);
const userLines = ({ content }) => [...content.matchAll(/^User: (.*)$/gm)].map(([, line]) => line).join(" ");

describe("conversations", () => {
  test("are retained whole at every Nth turn and at the end, and recall happens once", async () => {
    const { server, conversation, say, host, retained } = await start({ hindsight: { retainEveryNTurns: 2 } });
    for (const text of ["one", "two"]) await say(conversation, text);
    await retained(1);
    await say(conversation, "three");
    await host.close();
    await retained(2);
    expect(server.retained.map(userLines)).toEqual(["one two", "one two three"]);
    expect(server.retained[1].document_id).toBe(server.retained[0].document_id);
    expect(server.sent("/recall").map(({ body }) => body.query)).toEqual(["one"]);
  });

  test("are retained in overlapping stretches in last-turn mode", async () => {
    const hindsight = { retainMode: "last-turn", retainEveryNTurns: 2, retainOverlapTurns: 1 };
    const { server, conversation, say, host, retained } = await start({ hindsight });
    for (const text of ["one", "two", "three", "four", "five"]) await say(conversation, text);
    await host.close();
    await retained(3);
    expect(server.retained.map(userLines)).toEqual(["one two", "two three four", "four five"]);
    expect(new Set(server.retained.map((item) => item.document_id)).size).toBe(3);
  });

  test("show what was recalled, which is never retained again", async () => {
    const { server, conversation, another, say, retained } = await start({ hindsight: { retainEveryNTurns: 1 } });
    await say(conversation, "Remember", retain(FACT));
    await retained(2);
    const next = await another();
    await say(next, "How do we release?", (request) => `I was told: ${request.messages[1].text}`);
    await retained(3);
    expect(next.entries("context")).toMatchObject([{ title: "Recalled 2 memories from Hindsight" }]);
    expect(next.entries("context")[0].text).toContain(FACT);
    expect(server.retained[2].content).not.toContain("ship-it");
    expect((await say(await another(tempFolder()), "How do we release?")).raw).not.toContain("ship-it");
  });

  test("send no secret, no tool output, and no turn taken while memory was off", async () => {
    const files = { "notes.txt": "only on disk" };
    const { server, conversation, say, host, retained } = await start({ files, hindsight: { retainEveryNTurns: 1 } });
    const use = (value: string) => host.request("settings.set", { path: ["memory", "backend"], value });
    await use("off");
    await say(conversation, "off the record");
    await use("hindsight");
    const read = { calls: [{ name: "read", input: { path: "notes.txt" } }] };
    await say(conversation, `Use ${GITHUB_TOKEN}`, read, retain(GITHUB_TOKEN), asking("reflect", GITHUB_TOKEN));
    await retained(2);
    expect(JSON.stringify(server.requests)).not.toMatch(/wWPw5k4a|only on disk|off the record/);
    expect(server.retained[1].content).toContain("User: Use [redacted]");
  });

  test("do not bring back a deleted memory from the queue", async () => {
    const { server, retained, host, project, conversation, say, list, command } = await start();
    for (const text of [FACT, "Two", "Three"]) await say(conversation, text);
    await retained(1);
    await say(conversation, "Four");
    await host.request("memory.delete", { project, id: (await list()).items[0].id });
    await say(conversation, "Five");
    await command("/memory rebuild");
    expect(server.retained.slice(1).map(userLines)).toEqual(["Five"]);
  });

  test("never go to a server that the project names", async () => {
    const other = await standIn();
    const files = { ".belay/config.yml": `hindsight:\n  apiUrl: ${other.url}\n` };
    const { server, conversation, say } = await start({ files });
    await say(conversation, "Hello");
    expect([server.requests.length, other.requests.length]).toEqual([1, 0]);
  });
});

describe("a server in trouble", () => {
  test("that never answers holds up neither the turn nor its tools", async () => {
    const { server, conversation, say } = await start();
    server.fault = "hang";
    await say(conversation, "Hello", asking("recall", "releases"), retain(FACT));
    expect(conversation.state.outcome).toBe("finished");
    expect(notices(conversation)[0]).toMatch(/Nothing was recalled.*did not answer in time/);
    expect(conversation.results().map(({ text }) => text)).toEqual([
      expect.stringContaining("did not answer in time"),
      expect.stringContaining("is queued"),
    ]);
  });

  test("that answers late has its memories used at the next turn", async () => {
    const { server, conversation, another, say } = await start({ hindsight: { autoRetain: false } });
    await say(conversation, "Remember", retain(FACT));
    let answer;
    server.fault = () => new Promise((resolve) => (answer = resolve));
    const next = await another();
    expect((await say(next, "Hello")).raw).not.toContain(FACT);
    answer();
    expect((await say(next, "Still there?")).raw).toContain(FACT);
  });

  test("gets each retain once, even if its answer was lost", async () => {
    const { server, conversation, say, command, status } = await start({ hindsight: { autoRetain: false } });
    server.fault = "lose";
    await say(conversation, "Remember", retain(FACT));
    expect(await status()).toMatchObject({ waiting: 1, lastError: { message: expect.stringMatching(/Cannot reach/) } });
    server.fault = undefined;
    await command("/memory rebuild");
    expect(server.sent("/memories").length).toBeGreaterThan(1);
    expect(server.retained).toHaveLength(1);
    expect(await status()).toMatchObject({ waiting: 0, lastError: undefined });
  });

  test("that accepts a retain and then fails to store it is reported, and gets it again", async () => {
    const { server, home, conversation, say, command, status } = await start({ hindsight: { autoRetain: false } });
    await say(conversation, "Remember", retain(FACT));
    server.storeError = "The model's key has expired";
    await command("/memory rebuild").catch(() => {});
    expect(await status()).toMatchObject({ waiting: 1, lastError: { message: expect.stringContaining("expired") } });
    server.storeError = undefined;
    await command("/memory rebuild");
    expect(server.retained).toHaveLength(2);
    await command("/memory rebuild");
    expect(await status()).toMatchObject({ waiting: 0, lastError: undefined });
    expect(allTextUnder(join(home, "memory", "outbox"))).not.toContain(FACT);
  });

  test("keeps what was meant for it from the next one, until the user sends it there", async () => {
    const { server, host, conversation, say, command, status } = await start({ hindsight: { retainEveryNTurns: 1 } });
    const next = await standIn();
    server.fault = "drop";
    await say(conversation, FACT);
    await host.request("settings.set", { path: ["hindsight", "apiUrl"], value: next.url });
    await say(conversation, "Tabs are banned");
    await eventually(async () => expect(await status()).toMatchObject({ waiting: 1, stranded: 1 }));
    expect(next.retained.map(userLines)).toEqual(["Tabs are banned"]);
    await command("/memory rebuild");
    expect(next.retained.map(userLines)).toEqual(["Tabs are banned", FACT]);
    expect(next.retained[0].document_id).not.toBe(next.retained[1].document_id);
  });

  test("that rejects one retain still gets the others", async () => {
    const { server, conversation, say, status } = await start({ hindsight: { autoRetain: false } });
    server.fault = ({ body }) => (body.items?.[0].content === "Bad" ? 422 : undefined);
    await say(conversation, "Remember", retain("Bad"), retain(FACT));
    expect(server.retained).toMatchObject([{ content: FACT }]);
    expect(await status()).toMatchObject({ waiting: 1, lastError: { message: expect.stringContaining("422") } });
  });

  test("is told apart from a wrong token and a wrong address", async () => {
    const { server, host } = await start({ token: "right" });
    const check = () => host.request("memory.testServer", {});
    const setToken = (value) => host.request("settings.setSecret", { path: ["hindsight", "apiToken"], value });
    await expect(check()).rejects.toThrow("needs a token");
    await setToken("wrong");
    await expect(check()).rejects.toThrow("refused the token");
    await setToken("right");
    const setUrl = (value) => host.request("settings.set", { path: ["hindsight", "apiUrl"], value });
    await setUrl(`${server.url.replace("http://", "")}/v1/`);
    expect(await check()).toBe(server.url);
    await setUrl(`${server.url}/dashboard`);
    await expect(check()).rejects.toThrow("does not answer like a Hindsight server");
  });

  test("leaves a command-line run's words in the queue, for the next run to deliver", async () => {
    const { server, home, project, model } = await start({ interactive: false });
    model.push("Noted.", "Noted.");
    server.fault = "hang";
    const first = await runCli(["run", FACT, "--cwd", project], { home });
    expect(first).toMatchObject({ status: 0, stderr: expect.stringContaining("is queued") });
    expect(allTextUnder(join(home, "memory", "outbox"))).toContain(FACT);
    server.fault = undefined;
    await runCli(["run", "Tabs are banned", "--cwd", project], { home });
    expect(server.retained.map(userLines)).toEqual([FACT, "Tabs are banned"]);
  });
});

test("runs at the same time each deliver their words, once", async () => {
  const { server, home, project } = await start({ script: () => "Noted.", interactive: false });
  await Promise.all(["one", "two", "three"].map((text) => runCli(["run", text, "--cwd", project], { home })));
  await runCli(["run", "/memory rebuild", "--cwd", project], { home });
  expect(server.retained.map(userLines).sort()).toEqual(["one", "three", "two"]);
});

describe("the environment wins over the settings", () => {
  const recall = ({ server }) => server.sent("/recall")[0];
  const bank = (started) => recall(started).bank;
  const queued = async ({ server, status }) => (await status()).waiting + server.retained.length;
  const isStretch = ({ server, conversation }) => server.retained[0].document_id !== conversation.id;
  const log = ({ home }) => readFileSync(join(home, "memory", "hindsight.log"), "utf8");

  test.each([
    ["API_TOKEN", "from-env", { apiToken: "x" }, (started) => recall(started).authorization, "Bearer from-env"],
    ["BANK_ID", "team/bank #1", { bankId: "x" }, bank, "team/bank #1"],
    ["AGENT_NAME", "robin", { agentName: "x" }, bank, "robin"],
    ["AGENT_NAME", "robin", { bankId: "mine" }, bank, "mine"],
    ["DYNAMIC_BANK_ID", "TRUE", {}, bank, expect.stringMatching(/^belay-belay-\w+-[0-9a-f]{16}$/)],
    ["DYNAMIC_BANK_ID", "false", { scoping: "per-project" }, bank, "belay"],
    ["SCOPING", "global", {}, (started) => recall(started).body.tags, undefined],
    ["AUTO_RECALL", "0", { autoRecall: true }, recall, undefined],
    ["AUTO_RETAIN", "no", { autoRetain: true }, queued, 0],
    ["RETAIN_MODE", "last-turn", { retainMode: "full-session" }, isStretch, true],
    ["RECALL_BUDGET", "high", { recallBudget: "low" }, (started) => recall(started).body.budget, "high"],
    ["RECALL_BUDGET", "enormous", { recallBudget: "low" }, (started) => recall(started).body.budget, "low"],
    ["RECALL_MAX_TOKENS", "77", { recallMaxTokens: 5 }, (started) => recall(started).body.max_tokens, 77],
    ["RECALL_MAX_QUERY_CHARS", "4", {}, (started) => recall(started).body.query, "Hell"],
    [
      "BANK_MISSION",
      "Ship",
      { bankMission: "x" },
      ({ server }) => server.sent("/belay")[0].body.reflect_mission,
      "Ship",
    ],
    ["DEBUG", "1", { debug: false }, log, expect.stringContaining("/memories/recall 200")],
  ])("HINDSIGHT_%s=%s", async (name, value, hindsight, observe, expected) => {
    const started = await start({ hindsight, environment: { [`HINDSIGHT_${name}`]: value }, interactive: false });
    await started.say(started.conversation, "Hello");
    expect(await observe(started)).toEqual(expected);
  });

  test("HINDSIGHT_API_URL and HINDSIGHT_RETAIN_EVERY_N_TURNS", async () => {
    const other = await standIn();
    const environment = { HINDSIGHT_API_URL: other.url, HINDSIGHT_RETAIN_EVERY_N_TURNS: "1" };
    const { server, conversation, say } = await start({ environment });
    await say(conversation, "Hello");
    await eventually(() => expect(other.retained).toHaveLength(1));
    expect(server.requests).toEqual([]);
  });
});
