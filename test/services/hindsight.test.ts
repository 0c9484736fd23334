import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import * as z from "zod";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { startStandIn } from "../support/hindsight.ts";
import { allTextUnder, asking, eventually, retain, startWithMemory } from "../support/memory.ts";
import { startHindsight, TOKEN } from "./hindsight-server.ts";

const FACT = "Releases of the Kestrel service go out with the command make ship-it.";
const OTHER_FACT = "The staging database of the Osprey service listens on port 5433.";

let server;
beforeAll(async () => {
  server = await startHindsight();
});
afterAll(() => server?.close());

async function start(hindsight = {}, options = {}) {
  const settings = {
    memory: { backend: "hindsight" },
    hindsight: { apiUrl: server.url, apiToken: TOKEN, ...hindsight },
  };
  const started = await startWithMemory({ settings, ...options });
  const stored = async (words: string, project = started.project) => {
    const { items } = await started.host.request("memory.list", { project });
    return items.filter(({ text }) => text.includes(words));
  };
  const indexed = (words: string, project = started.project) =>
    eventually(async () => (await stored(words, project))[0] ?? Promise.reject(new Error(`No memory of ${words}`)));
  return { ...started, stored, indexed };
}

async function get(path: string) {
  return (await fetch(server.url + path, { headers: { authorization: `Bearer ${TOKEN}` } })).json();
}

test.each([
  { scoping: "per-project-tagged", retainMode: "full-session" },
  { scoping: "per-project", retainMode: "last-turn" },
])("a fact from one run is recalled in a new conversation of that project only: %o", async (settings) => {
  const { home, project, model, another, say, indexed } = await start(settings);
  model.push("Noted.");
  expect(await runCli(["run", FACT, "--cwd", project], { home })).toMatchObject({ status: 0 });
  expect(await indexed("ship-it")).toMatchObject({ origin: "learned", source: { title: FACT } });
  expect((await say(await another(), "How do I publish a new version?")).lastUserText).toContain("make ship-it");
  expect((await say(await another(tempFolder()), "How does Kestrel get released?")).raw).not.toContain("ship-it");
});

test("retain, recall and reflect work, and the mission reaches the bank", async () => {
  const { conversation, say, indexed } = await start({
    bankId: "tools",
    bankMission: "Ship safely",
    autoRetain: false,
  });
  expect((await say(conversation, "Remember", retain(FACT, OTHER_FACT))).lastResult).toContain("Sent 2 memories");
  await indexed("5433");
  const { lastResult } = await say(conversation, "Which port?", asking("recall", "Osprey database port"));
  expect(lastResult.split("\n")[2]).toContain("5433");
  await say(conversation, "Think", asking("reflect", "How do we release?"));
  expect(conversation.results().at(-1)).toMatchObject({ status: "ok", text: expect.stringContaining("mock") });
  expect((await get("/v1/default/banks/tools/config")).config.reflect_mission).toBe("Ship safely");
});

test("a bank that was never written to, and queries that the server would refuse, cause no error", async () => {
  const { another, say, command } = await start({ bankId: "new équipe", autoRetain: false });
  for (const text of ["Hello", "?!", "1 2,3;".repeat(400), "𠮷龘靐".repeat(400), "a\0b \ud83d"]) {
    const conversation = await another();
    await say(conversation, text);
    expect(conversation.entries("notice")).toEqual([]);
  }
  expect(await command("/memory view")).toContain("Nothing is remembered");
  expect(await command("/memory clear")).toContain("deleted");
});

test("a wrong token gets a clear error", async () => {
  const { host, conversation, say } = await start({ apiToken: "not-the-right-one" });
  await expect(host.request("memory.testServer", {})).rejects.toThrow("refused the token (401)");
  await say(conversation, "Hello");
  expect(conversation.entries("notice")[0].text).toMatch(/refused the token.*HINDSIGHT_API_TOKEN/);
});

test("memories can be edited, deleted, and cleared for one project", async () => {
  const { host, project, conversation, another, say, command, list, stored, indexed } = await start({
    autoRetain: false,
  });
  const neighbour = tempFolder();
  await say(await another(neighbour), "Remember", retain(FACT));
  await say(conversation, "Remember", retain(FACT, OTHER_FACT));
  await indexed("ship-it", neighbour);
  await host.request("memory.edit", { project, id: (await indexed("5433")).id, text: "Staging is on port 6543." });
  await host.request("memory.delete", { project, id: (await indexed("ship-it")).id });
  await eventually(async () => expect(await stored("ship-it")).toEqual([]));
  expect(await command("/memory search staging port")).toContain("6543");
  await command("/memory clear");
  await eventually(async () => expect((await list()).items).toEqual([]));
  expect(await stored("ship-it", neighbour)).not.toEqual([]);
});

test("a deleted memory does not return with its conversation's queued transcript", async () => {
  const { host, project, conversation, say, status, indexed } = await start({ retainEveryNTurns: 2 });
  for (const text of [FACT, "Thanks"]) await say(conversation, text);
  const { id } = await indexed("ship-it");
  await say(conversation, "Bye");
  expect((await status()).waiting).toBe(1);
  await host.request("memory.delete", { project, id });
  expect((await status()).waiting).toBe(0);
});

test("the stand-in, and Belay's requests to it, fit the real server's schema", async () => {
  const { paths, components } = await get("/openapi.json");
  const standIn = await startStandIn();
  onTestFinished(() => standIn.close());
  const { host, conversation, say, list } = await start({ apiUrl: standIn.url, bankMission: "Ship" });
  await say(conversation, "Hello", retain(FACT), asking("recall", "release"), asking("reflect", "release"));
  await Promise.all([list(), host.request("memory.testServer", {})]);
  const check = (content, value) => {
    const json = JSON.stringify({ ...content["application/json"].schema, $defs: components.schemas });
    z.fromJSONSchema(JSON.parse(json.replaceAll("#/components/schemas/", "#/$defs/"))).parse(value);
  };
  const routes = standIn.requests.map(({ method, path, query, body, answer }) => {
    const route = path.replace("/belay", "/{bank_id}");
    const operation = paths[route][method.toLowerCase()];
    expect(operation.parameters?.map(({ name }) => name) ?? []).toEqual(expect.arrayContaining(Object.keys(query)));
    if (body) check(operation.requestBody.content, body);
    check(operation.responses[200].content, answer);
    return route;
  });
  expect(new Set(routes).size).toBeGreaterThanOrEqual(6);
});

test("a server stopped in mid-conversation loses nothing, and gets each retain once", async () => {
  const { home, conversation, say, command, status, indexed } = await start({ bankId: "outage", retainEveryNTurns: 1 });
  await say(conversation, FACT);
  await indexed("ship-it");
  await server.stop();
  await say(conversation, OTHER_FACT, retain("The Heron service must never be deployed on a Friday."));
  expect(conversation.state.outcome).toBe("finished");
  expect(conversation.entries("notice")[0].text).toContain("Cannot reach Hindsight");
  expect((await status()).waiting).toBe(2);

  await server.start();
  for (const words of ["5433", "Friday", "ship-it"]) await indexed(words);
  expect(await status()).toMatchObject({ waiting: 0, lastError: undefined });
  expect((await get("/v1/default/banks/outage/documents")).total).toBe(2);
  await eventually(async () => {
    await command("/memory rebuild");
    expect(allTextUnder(join(home, "memory", "outbox"))).not.toContain("Friday");
  });
});
