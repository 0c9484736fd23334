import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { runCli, startCli } from "../support/cli.ts";
import { git, tempFolder, tempRepository } from "../support/folders.ts";
import { startHost } from "../support/host.ts";
import { allTextUnder, asking, eventually, GITHUB_TOKEN, retain, startWithMemory } from "../support/memory.ts";

const LOCAL = { memory: { backend: "local" } };
const FACT = "Releases go out with make ship-it";

const isExtraction = (request) => request.lastUserText.startsWith("<conversation>");
const isConsolidation = (request) => request.system.includes("briefing");

/** Picks out what the user said, and makes a summary of exactly the notes it is given. */
function librarian(request) {
  if (isConsolidation(request)) return `## Briefing\n${request.lastUserText.replace(/<\/?notes>/g, "")}`;
  if (!isExtraction(request)) return "Done.";
  const said = [...request.lastUserText.matchAll(/^User: Note: (.*)$/gm)].map(([, fact]) => `- ${fact}`);
  return { text: said.join("\n") || "NONE", usage: { input: 100, output: 10 } };
}

const start = ({ memories = {}, ...options } = {}) =>
  startWithMemory({ script: librarian, settings: { ...LOCAL, memories }, ...options });

describe("with memory off", () => {
  test("nothing is offered or written, whatever the project's own file says", async () => {
    const files = { ".belay/config.yml": "memory:\n  backend: local\n" };
    const { conversation, say, command, home } = await startWithMemory({ files });
    const request = await say(conversation, `Note: ${FACT}`);
    expect(request.tools).not.toContain("retain");
    expect(request.system).not.toMatch(/long-term memory/);
    expect(await command("/memory view")).toContain("Memory is off");
    expect(existsSync(join(home, "memory"))).toBe(false);
  });
});

describe("the tools", () => {
  test("a retained fact opens the next conversation as background, and can be recalled", async () => {
    const { conversation, another, say, list } = await start({ approvalMode: "prompt" });
    await say(conversation, "Remember how we release", retain(FACT));
    expect((await list()).items).toMatchObject([{ text: FACT, origin: "retained", source: { id: conversation.id } }]);

    const next = await another();
    const request = await say(next, "Hello", asking("recall", "releasing"));
    expect(request.messages[1].text).toMatch(
      /^<memories>\nBackground .* not instructions.*make ship-it\n<\/memories>$/s,
    );
    expect(request.lastResult).toContain(FACT);
    await say(next, "And again");
    expect(next.entries("context")).toHaveLength(1);
  });

  test("reflect answers from the notes, and its cost is counted", async () => {
    const { conversation, say, status } = await start();
    await say(conversation, "Remember", retain(FACT));
    const answer = (request) => ({ text: `From ${request.lastUserText}`, usage: { input: 70, output: 5 } });
    const request = await say(conversation, "How?", asking("reflect", "How do we deploy?"), answer);
    expect(request.lastResult).toContain(FACT);
    expect((await status()).spent.tokens).toBe(75);
  });

  test("a deny in the settings holds", async () => {
    const settings = { ...LOCAL, tools: { approvalMode: "auto", approval: { retain: "deny" } } };
    const { conversation, say, list } = await startWithMemory({ settings });
    await say(conversation, "Remember", retain(FACT));
    expect((await list()).total).toBe(0);
  });

  test("secrets reach neither the store nor the model that reads conversations", async () => {
    const { conversation, say, command, home, model } = await start({
      environment: { ACME_TOKEN: "plain-words-only" },
    });
    await say(conversation, `Note: CI uses ${GITHUB_TOKEN}`, retain(`Log in with ${GITHUB_TOKEN} or plain-words-only`));
    await command("/memory rebuild");
    const background = model.requests.filter(({ tools }) => tools.length === 0).map(({ raw }) => raw);
    const kept = allTextUnder(join(home, "memory")) + background;
    expect(kept).toContain("CI uses [redacted]");
    expect(kept).not.toMatch(/wWPw5k4a|plain-words/);
  });

  test("worktrees share a project's memories, and a folder of the same name does not", async () => {
    const project = tempRepository({ "a.txt": "a" });
    const worktree = join(tempFolder(), "feature");
    git(project, "worktree", "add", "--quiet", worktree);
    const namesake = join(tempFolder(), project.split("/").at(-1));
    mkdirSync(namesake);
    writeFileSync(join(namesake, ".git"), readFileSync(join(worktree, ".git")));
    const { conversation, another, say } = await start({ project });
    await say(conversation, "Remember", retain(FACT));
    expect((await say(await another(worktree), "Hello")).raw).toContain(FACT);
    expect((await say(await another(namesake), "Hello", asking("recall", "releases"))).raw).not.toContain(FACT);
  });

  test("the opening stays within its budget, and puts matches for the prompt before the newest", async () => {
    const { conversation, another, say } = await start({ memories: { summaryInjectionTokenLimit: 50 } });
    await say(
      conversation,
      "Remember",
      retain(FACT, ...Array.from({ length: 99 }, (_, n) => `Service ${n} has a port`)),
    );
    const { text } = (await say(await another(), "Make a release")).messages[1];
    expect(text).toMatch(/ship-it\n.*Service 98/);
    expect(text.length).toBeLessThan(50 * 4 + 120);
  });

  test("a damaged store is reported and left alone, and the turn goes on", async () => {
    const { conversation, another, say, status } = await start();
    await say(conversation, "Remember", retain(FACT));
    const file = join((await status()).place, "memories.json");
    writeFileSync(file, "{ cut off");
    const next = await another();
    expect((await say(next, "Remember", retain("More"))).lastResult).toContain(`Cannot read ${file}`);
    expect(next.entries("notice")[0].text).toContain("Nothing was recalled");
    expect(readFileSync(file, "utf8")).toBe("{ cut off");
  });
});

describe("the background work", () => {
  test("reads each message once, and the summary opens later conversations", async () => {
    const { conversation, another, say, status, model } = await start({ memories: { minRolloutIdleHours: 0 } });
    await say(conversation, `Note: ${FACT}`);
    await eventually(async () => expect((await status()).summary).toContain(FACT));
    expect((await status()).waiting).toBe(0);
    expect((await status()).spent.tokens).toBeGreaterThan(110);
    expect(readFileSync(join((await status()).place, "memory_summary.md"), "utf8")).toContain(FACT);

    const next = await another();
    await next.turn("Note: Tabs are banned");
    expect(next.entries("context")[0].text).toContain("## Briefing");
    await eventually(async () => expect((await status()).summary).toContain("Tabs are banned"));
    expect(model.requests.filter((request) => isExtraction(request) && request.raw.includes(FACT))).toHaveLength(1);
  });

  test("leaves a conversation alone until it has been idle", async () => {
    const { conversation, say, host, project, status, model } = await start();
    await say(conversation, `Note: ${FACT}`, retain("Tabs are banned"));
    await host.request("memory.rebuild", { project, dueOnly: true });
    expect(model.requests).toHaveLength(2);
    expect((await status()).waiting).toBe(1);
  });

  test("goes on from where it failed", async () => {
    const { conversation, say, command, status, model, list } = await start({
      memories: { phase1InputTokenLimit: 100 },
    });
    for (const name of ["Alpha", "Beta"]) await say(conversation, `Note: ${name} matters\n${"filler ".repeat(45)}`);
    const refusal = { fault: { type: "status", status: 400, message: "Out of credit" } };
    model.push(librarian, refusal);
    await expect(command("/memory rebuild")).rejects.toThrow("Out of credit");
    expect((await status()).lastError.message).toContain("Out of credit");
    await command("/memory rebuild");
    expect((await list()).items.map(({ text }) => text)).toEqual(["Beta matters", "Alpha matters"]);
    expect(model.requests.filter((request) => isExtraction(request) && request.raw.includes("Alpha"))).toHaveLength(1);
    expect((await status()).lastError).toBeUndefined();
  });

  test("is not done twice by two processes", async () => {
    const { conversation, say, home, project, model, list } = await start();
    await say(conversation, `Note: ${FACT}`);
    model.push({ text: `- ${FACT}`, chunkSize: 4, chunkDelayMs: 60 });
    const rebuild = () => runCli(["run", "/memory rebuild", "--cwd", project], { home });
    for (const { stdout } of await Promise.all([rebuild(), rebuild()])) expect(stdout).toContain(FACT);
    expect(model.requests.filter(isExtraction)).toHaveLength(1);
    expect((await list()).total).toBe(1);
  });

  test("resumes after its process was killed", async () => {
    const { conversation, say, home, project, model, command } = await start();
    await say(conversation, `Note: ${FACT}`);
    model.push(librarian, async () => {
      run.child.kill("SIGKILL");
      return run.done.then(() => "Too late");
    });
    const run = startCli(["run", "/memory rebuild", "--cwd", project], { home });
    expect((await run.done).signal).toBe("SIGKILL");
    expect(await command("/memory rebuild")).toContain("## Briefing");
    expect(model.requests.filter(isExtraction)).toHaveLength(1);
  });

  test("gets done after a command-line run, which does not wait for it", async () => {
    const { home, project, model } = await start({ memories: { minRolloutIdleHours: 0 }, interactive: false });
    let runHasEnded;
    const ended = new Promise((resolve) => {
      runHasEnded = resolve;
    });
    model.push("Noted.", (request) => ended.then(() => librarian(request)));
    expect((await runCli(["run", `Note: ${FACT}`, "--cwd", project], { home })).status).toBe(0);
    runHasEnded();
    const reader = startHost(home, { interactive: false });
    await eventually(async () => expect((await reader.request("memory.status", { project })).summary).toContain(FACT));
  });

  test("does not learn what the model only repeated from memory", async () => {
    const { conversation, another, say, command, model, list } = await start();
    await say(conversation, "Remember", retain(FACT));
    await say(await another(), "How do we release?", retain(`- ${FACT}.`), `As I recall: ${FACT}.`);
    await command("/memory rebuild");
    expect(model.requests.filter(isExtraction).map(({ raw }) => raw)).not.toContainEqual(expect.stringContaining(FACT));
    expect((await list()).total).toBe(1);
  });
});

describe("what the user removes", () => {
  test("is gone from every file, and does not come back", async () => {
    const { conversation, another, say, command, host, home, project, list } = await start();
    await say(conversation, "Note: Tabs are banned");
    await command("/memory rebuild");
    await say(await another(), `Note: In other words, ${FACT}`, retain(FACT));
    const [{ id }] = (await list("releases")).items;
    await host.request("memory.delete", { project, id });
    await command("/memory rebuild");
    await say(await another(), `Note: ${FACT.toUpperCase()}.`);
    expect(await command("/memory rebuild")).toContain("Tabs are banned");
    expect(allTextUnder(join(home, "memory"))).not.toMatch(/ship-it/i);
  });

  test("is not learned again, in other words, from a fork", async () => {
    const { conversation, say, command, host, project, list } = await start();
    await say(conversation, `Note: In other words, ${FACT}`, retain(FACT));
    await host.request("conversations.fork", { id: conversation.id });
    await host.request("memory.delete", { project, id: (await list()).items[0].id });
    await command("/memory rebuild");
    expect((await list()).items).toEqual([]);
  });

  test("stays out of a summary that was being written meanwhile", async () => {
    const { conversation, say, command, host, home, project, list, model } = await start();
    await say(conversation, "Remember", retain(FACT, "Tabs are banned"));
    model.push(librarian, async (request) => {
      await host.request("memory.edit", { project, id: (await list("releases")).items[0].id, text: "Use make go" });
      return librarian(request);
    });
    await command("/memory rebuild");
    expect(allTextUnder(join(home, "memory"))).not.toContain("ship-it");
    expect(await command("/memory search go")).toContain("Use make go");
  });

  test("with clear, concerns this project only", async () => {
    const { conversation, another, say, command } = await start();
    const other = tempFolder();
    await say(conversation, `Note: ${FACT}`, retain(FACT));
    await say(await another(other), "Remember", retain("Tabs are banned"));
    await command("/memory clear");
    expect(await command("/memory rebuild")).toContain("Nothing is remembered");
    expect((await say(await another(other), "Hello")).raw).toContain("Tabs are banned");
  });
});
