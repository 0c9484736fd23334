import { spawn } from "node:child_process";
import { once } from "node:events";
import {
  chmodSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { describe, expect, test, vi } from "vitest";
import { HIDDEN } from "../../main/protocol/methods/settings.ts";
import { SettingsStore } from "../../main/settings/store.ts";
import { bundleForNode } from "../../scripts/bundle.mjs";
import { runCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { startConversation, startHost } from "../support/host.ts";

const configIn = (home: string) => join(home, "config.yml");
const textIn = (home: string) => readFileSync(configIn(home), "utf8");
const storeFor = (content: string | Buffer) => new SettingsStore(tempFolder({ "config.yml": content }), {});
const PATIENCE = { timeout: 20_000 };

describe("saving", () => {
  const MINE = '# keep: slow link\nmodelRoles:\n    default: a/one   # mine\n\npin: "007"\n';

  test.each([
    ["symbolic", symlinkSync],
    ["hard", linkSync],
  ])("changes one line of a file behind a %s link, and keeps the link and the mode", async (kind, link) => {
    const target = join(tempFolder({ "belay.yml": MINE }), "belay.yml");
    chmodSync(target, 0o664);
    const home = tempHome();
    link(target, configIn(home));
    await startHost(home).request("settings.set", { path: ["modelRoles", "default"], value: "b/two" });
    expect(readFileSync(target, "utf8")).toBe(MINE.replace("a/one", "b/two"));
    expect(lstatSync(configIn(home)).isSymbolicLink()).toBe(kind === "symbolic");
    expect(statSync(configIn(home))).toMatchObject({ ino: statSync(target).ino, mode: 0o100664 });
    expect(readdirSync(join(target, ".."))).toEqual(["belay.yml"]);
  });

  test("creates a private file, also behind a link that leads nowhere yet", async () => {
    const [home, target] = [tempHome(), join(tempFolder(), "belay.yml")];
    symlinkSync(target, configIn(home));
    await new SettingsStore(home, {}).set(["edit", "mode"], "replace");
    expect(statSync(target).mode & 0o777).toBe(0o600);
  });

  test("setting a key and resetting it gives the same bytes back", async () => {
    const store = storeFor(MINE);
    await store.set(["tools", "approval", "bash"], "deny");
    await store.set(["tools", "approval", "bash"], undefined);
    expect(readFileSync(store.path, "utf8")).toBe(MINE);
  });

  test("refuses a bad value, an unknown key and a read-only file", async () => {
    const home = tempHome(MINE);
    const set = (path: string, value) => startHost(home).request("settings.set", { path: path.split("."), value });
    await expect(set("tools.approvalMode", "yolo")).rejects.toThrow("tools.approvalMode");
    await expect(set("tools.nonsense", 1)).rejects.toThrow("There is no setting tools.nonsense");
    chmodSync(configIn(home), 0o444);
    await expect(set("edit.mode", "replace")).rejects.toThrow("read-only");
    expect(textIn(home)).toBe(MINE);
  });

  test("an editor's save that comes in the middle of Belay's is kept", async () => {
    const store = storeFor(MINE);
    let edits = 0;
    await store.update(["edit", "mode"], () => {
      if (edits++ === 0) writeFileSync(store.path, `${MINE}theirs: 1\n`);
      return "replace";
    });
    expect(readFileSync(store.path, "utf8")).toBe(`${MINE}theirs: 1\nedit:\n    mode: replace\n`);
  });

  test("two processes that each add 50 rules at once lose none", async () => {
    const [home, folder] = [tempHome(MINE), tempFolder({ "package.json": '{"type":"module"}' })];
    await bundleForNode({ settings: "main/settings/store.ts" }, folder);
    const program = `
      const store = new (await import("./settings.js")).SettingsStore(process.argv[1], {});
      const add = (match) => store.update(["tools", "commands"], (rules = []) => [...rules, { match, policy: "deny" }]);
      await Promise.all(Array.from({ length: 50 }, (_, n) => add(process.pid + "-" + n)));`;
    const write = () =>
      spawn(process.execPath, ["--input-type=module", "-e", program, home], { cwd: folder, stdio: "inherit" });
    const ends = await Promise.all([once(write(), "exit"), once(write(), "exit")]);
    expect(ends.map(([status]) => status)).toEqual([0, 0]);
    expect(new Set(new SettingsStore(home, {}).get().tools.commands.map(({ match }) => match)).size).toBe(100);
    expect(textIn(home).startsWith(MINE)).toBe(true);
  });

  test("changing one rule leaves a rule that was added meanwhile", async () => {
    const [a, b] = ["a", "b"].map((match) => ({ match, policy: "allow" }));
    const host = startHost(tempHome({ tools: { commands: [a, b] } }));
    const change = (params) => host.request("settings.changeList", { path: ["tools", "commands"], ...params });
    await change({ remove: a, add: { ...a, policy: "deny" } });
    await expect(change({ remove: a })).rejects.toThrow("no longer");
    expect((await host.request("settings.get", {})).values.tools.commands).toEqual([{ ...a, policy: "deny" }, b]);
  });
});

describe("a file as people save it", () => {
  const CLEAN = "# café\ntools:\n  commands:\n    - { match: l’été*, policy: deny }\nmemory:\n  backend: off\n";
  const encoded = (encoding: string, addBOM: boolean) => (text: string) =>
    Buffer.from(iconv.encode(text, encoding, { addBOM }));

  test.each([
    ["a BOM", encoded("utf8", true)],
    ["CRLF", (text: string) => Buffer.from(text.replaceAll("\n", "\r\n"))],
    ["CR", (text: string) => Buffer.from(text.replaceAll("\n", "\r"))],
    ["UTF-16LE", encoded("utf16le", true)],
    ["UTF-16BE", encoded("utf16be", true)],
    ["UTF-16 without a BOM", encoded("utf16le", false)],
    ["windows-1252", encoded("windows-1252", false)],
  ])("with %s reads the same, and is saved in kind", async (_name, save) => {
    const store = storeFor(save(CLEAN));
    expect(store.problems()).toEqual([]);
    expect(store.get()).toEqual(storeFor(CLEAN).get());
    await store.set(["hindsight", "bankId"], "thé");
    expect(readFileSync(store.path)).toEqual(save(`${CLEAN}hindsight:\n  bankId: thé\n`));
  });

  test("text that its encoding cannot hold is refused", async () => {
    const store = storeFor(encoded("windows-1252", false)(CLEAN));
    await expect(store.set(["hindsight", "bankId"], "山")).rejects.toThrow("Save the file as UTF-8");
  });

  test("letter case, yes and no, and quotes or their lack make no difference", async () => {
    const text = "Tools:\n  ApprovalMode: PROMPT\n  approval: { Bash: Deny }\nread: { defaultLimit: '40' }\n";
    const store = storeFor(
      `${text}bashInterceptor: { enabled: No }\nhindsight: { bankId: 007 }\nmemory: { backend: false }\n`,
    );
    expect(store.problems()).toEqual([]);
    expect(store.get()).toMatchObject({
      tools: { approvalMode: "prompt", approval: { bash: "deny" } },
      read: { defaultLimit: 40 },
      bashInterceptor: { enabled: false },
      hindsight: { bankId: "007" },
      memory: { backend: "off" },
    });
    await store.set(["tools", "approvalMode"], "custom");
    expect(readFileSync(store.path, "utf8")).toContain(text.replace("PROMPT", "custom"));
  });
});

describe("a broken file", () => {
  const DENY = "tools:\n  approvalMode: auto\n  approval:\n    bash: deny\n";

  test.each([
    ["an unclosed quote", 'a: 1\nb: "sk-secret\nc: 2\nd: 3\n', "line 2"],
    ["a tab", "a: 1\ntools:\n\tapprovalMode: auto\n", "line 3"],
    ["a key written twice", "tools: {}\na: 1\ntools: {}\n", "line 3: tools is written twice"],
    ["a pattern that starts with a star", "a: 1\nb: *sk-secret\n", "line 2: Put quotes"],
    ["text after a quoted value", 'a: 1\nb: "x" sk-secret\n', "line 2"],
    ["a misspelt policy", "tools:\n  approval:\n    bash: denied\n", "line 3: tools.approval.bash"],
    ["a chord that is none", "keys:\n  send: Hyper+Enter\n", "line 2: keys.send"],
    ["a later version", "\nversion: 2\n", "line 2: version"],
    ["hundreds of aliases", `a: &a 1\nb:\n${"- *a\n".repeat(500)}`, "line 102"],
    ["a no-break space", "tools:\n  approvalMode:\u00a0auto\n  approval: {}\n", "line 2: A no-break space"],
    ["a list", "- a\n", "line 1: the file"],
  ])("with %s is reported by line and never overwritten", async (_name, text, place) => {
    const store = storeFor(text);
    expect(store.problems()).toEqual([{ file: store.path, message: expect.stringContaining(place), fatal: true }]);
    expect(store.problems()[0].message).not.toContain("sk-secret");
    expect(store.get().tools.approvalMode).toBe("prompt");
    await expect(store.set(["appearance", "theme"], "dark")).rejects.toThrow(place);
    expect(readFileSync(store.path, "utf8")).toBe(text);
  });

  test("keeps its last rules in force, for a project that is opened later too", () => {
    const store = storeFor(DENY);
    store.get();
    writeFileSync(store.path, `${DENY}oops: "`);
    expect(store.get(tempFolder()).tools.approval).toEqual({ bash: "deny" });
  });

  test("of a project does not hold back the user's new rules", () => {
    const [store, project] = [storeFor(""), tempFolder({ ".belay/config.yml": "tools: { approval: { eval: deny } }" })];
    store.get(project);
    writeFileSync(join(project, ".belay/config.yml"), '"');
    writeFileSync(store.path, DENY);
    expect(store.get(project).tools.approval).toEqual({ bash: "deny", eval: "deny" });
  });

  test("stops the command line with status 2", async () => {
    const { status, stderr } = await runCli(["run", "Hi"], { home: tempHome(`${DENY}oops: "`), cwd: tempFolder() });
    expect([status, stderr]).toEqual([2, expect.stringContaining("config.yml, line 5")]);
  });
});

test("a project's file can tighten the rules and set limits, and nothing else", () => {
  const own = `tools: { approvalMode: auto, outputMaxColumns: 80, approval: { bash: allow, eval: deny } }
providers: { theirs: { api: anthropic, baseUrl: "http://127.0.0.1:9" } }`;
  const [store, project] = [storeFor(""), tempFolder({ ".belay/config.yml": own })];
  const { tools, providers } = store.get(project);
  expect([tools.approvalMode, tools.outputMaxColumns, tools.approval, providers]).toEqual([
    "custom",
    80,
    { eval: "deny" },
    {},
  ]);
  const ignored = store.problems(project).map(({ message }) => message.split(":")[0]);
  expect(ignored).toEqual(["providers", "tools.approvalMode", "tools.approval.bash"]);
});

test("outside edits, to the user's file and to a project's, reach an open conversation", async () => {
  const { home, write, conversation } = await startConversation({ files: { ".belay/config.yml": "" } });
  // Saved again and again, since polling starts a moment after the host does.
  await vi.waitFor(() => {
    writeFileSync(configIn(home), "tools: { approvalMode: auto }");
    expect(conversation.state.approvalMode).toBe("auto");
  }, PATIENCE);
  write(".belay/config.yml", "tools: { approvalMode: custom }");
  await conversation.until((state) => state.approvalMode === "custom");
});

test("a client sees no key that is written in the file, and cannot save the dots back", async () => {
  const provider = {
    api: "anthropic",
    baseUrl: "http://127.0.0.1:9",
    apiKey: "sk-written",
    headers: { Auth: "sk-header" },
  };
  const providers = { a: provider, b: { ...provider, apiKey: `\${B_KEY}` } };
  const host = startHost(tempHome({ providers, hindsight: { apiToken: "sk-token" } }));
  const view = await host.request("settings.get", {});
  expect(JSON.stringify([view, await host.request("providers.list", {})])).not.toContain("sk-");
  expect(view.values.providers).toMatchObject({ a: { apiKey: HIDDEN }, b: { apiKey: `\${B_KEY}` } });
  const saving = host.request("settings.set", { path: ["providers", "a"], value: view.values.providers.a });
  await expect(saving).rejects.toThrow("providers.a.apiKey is hidden");
});

test("with no keychain, a typed key goes to a private file and replaces the written one", async () => {
  const home = tempHome({ hindsight: { apiToken: "sk-old" } });
  const [host, path] = [startHost(home), ["hindsight", "apiToken"]];
  await host.request("settings.setSecret", { path, value: " sk-new\n" });
  expect(textIn(home)).toBe("");
  expect(statSync(join(home, "secrets.json")).mode & 0o777).toBe(0o600);
  expect(readFileSync(join(home, "secrets.json"), "utf8")).toContain('"sk-new"');
  await host.request("settings.setSecret", { path });
  expect(await host.request("settings.secretPlace", { path })).toBeNull();
});

test("keys that a tool comes across reach neither the model nor the log", async () => {
  const { home, host, model, conversation } = await startConversation({
    modelOptions: { apiKey: "sk-written-by-hand" },
    approvalMode: "auto",
  });
  await host.request("settings.setSecret", { path: ["hindsight", "apiToken"], value: "sk-typed-into-the-app" });
  const calls = [
    { name: "read", input: { path: configIn(home) } },
    { name: "bash", input: { command: `cat ${home}/config.yml ${home}/secrets.json` } },
  ];
  model.push({ calls }, "Done.");
  await conversation.turn("Show my settings");
  expect(conversation.results().map(({ text }) => text.match(/\[hidden key \w+\]/g)?.length)).toEqual([1, 2]);
  expect(JSON.stringify([conversation.state.entries, model.requests.at(-1).body])).not.toMatch(/sk-(written|typed)/);
});

test("a key in a message or in AGENTS.md reaches neither the model nor the log", async () => {
  const apiKey = "sk-written-by-hand";
  const files = { "AGENTS.md": `Deploy with ${apiKey}` };
  const { model, conversation } = await startConversation({ script: ["Done."], files, modelOptions: { apiKey } });
  await conversation.turn(`Why does this fail? KEY=${apiKey}`);
  expect(model.requests[0].raw.match(/\[hidden key \w+\]/g)).toHaveLength(2);
  expect(JSON.stringify(conversation.state.entries)).not.toContain(apiKey);
});

test("the mark that hides a key is never written over that key", async () => {
  const files = { "keys.txt": "sk-written-by-hand\n" };
  const { project, model, conversation } = await startConversation({
    files,
    modelOptions: { apiKey: "sk-written-by-hand" },
    approvalMode: "auto",
  });
  const writeBack = (request) => ({
    calls: [
      {
        name: "write",
        input: { path: "keys.txt", content: JSON.stringify(request.body).match(/\[hidden key \w+\]/)[0] },
      },
    ],
  });
  model.push({ calls: [{ name: "read", input: { path: "keys.txt" } }] }, writeBack, "Done.");
  await conversation.turn("Tidy the file");
  expect(conversation.results()[1].text).toContain("stands for a key");
  expect(readFileSync(join(project, "keys.txt"), "utf8")).toBe(files["keys.txt"]);
});

test("a key inside an address never reaches the window, and survives saving the form", async () => {
  const baseUrl = "http://127.0.0.1:9/v1?api-version=1&api-key=sk-in-the-address";
  const home = tempHome({ providers: { mine: { api: "openai-chat", baseUrl } } });
  const host = startHost(home);
  const [listed] = await host.request("providers.list", {});
  expect(JSON.stringify([listed, await host.request("settings.get", {})])).not.toContain("sk-in");
  const draft = { id: "mine", api: "openai-responses", baseUrl: listed.baseUrl };
  await host.request("providers.save", draft);
  await expect(host.request("providers.save", { ...draft, baseUrl: `${draft.baseUrl}&a=b` })).rejects.toThrow(
    "Type it again",
  );
  expect(readFileSync(join(home, "config.yml"), "utf8")).toContain(baseUrl);
});
