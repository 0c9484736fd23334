import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { tempFolder } from "../support/folders.ts";
import { follow } from "../support/host.ts";
import { call, configure, EVERYTHING, stub } from "../support/mcp.ts";
import { eventually, startWithServers } from "../support/mcp-host.ts";
import { isAlive } from "../support/processes.ts";

describe("the reference server", () => {
  test("gives tools, images, resources and prompts", async () => {
    const script = [
      call("all_get-sum", { a: 2, b: 3 }),
      call("all_get-tiny-image"),
      call("all_resources"),
      call("all_resources", { uri: "demo://resource/dynamic/text/7" }),
      call("all_get-sum", { a: "two" }),
      call("all_trigger-long-running-operation", { duration: 0.2, steps: 2 }),
      "Done.",
      "Sunny.",
    ];
    const { conversation, model, host, project } = await startWithServers(
      { all: EVERYTHING },
      { script, api: "anthropic" },
    );
    expect(await conversation.turn("Go")).toBe("finished");
    const [sum, image, list, resource, invalid] = conversation.results();
    expect(sum.text).toBe("The sum of 2 and 3 is 5.");
    expect(image.content).toContainEqual(expect.objectContaining({ type: "image", mediaType: "image/png" }));
    expect(model.requests[2].messages.at(-1).images).toBe(1);
    expect(list.text).toContain("demo://resource/dynamic/text/{resourceId}");
    expect(resource.text).toContain("Resource 7");
    expect(invalid.status).toBe("error");
    expect(conversation.events).toContainEqual(
      expect.objectContaining({ view: expect.objectContaining({ progress: "1 of 2" }) }),
    );
    expect(model.requests[0].system).toContain("The MCP server all says");

    const commands = await host.request("commands.list", { project });
    expect(commands).toContainEqual(
      expect.objectContaining({ name: "mcp__all_args-prompt", argumentHint: "city [state]" }),
    );
    await expect(conversation.send("/mcp__all_args-prompt")).rejects.toThrow("takes city [state]");
    await conversation.turn('/mcp__all_args-prompt "Santa Fe" New Mexico');
    expect(model.requests.at(-1).lastUserText).toBe("What's weather in Santa Fe, New Mexico?");
    expect((await conversation.send("/mcp")).report).toMatch(/`all`: Connected, \d+ tools/);
  });
});

describe("tool definitions", () => {
  test.each(["anthropic", "openai-chat", "openai-responses"])(
    "odd ones spoil no request to %s, and paging ends",
    async (api) => {
      const object = (name: string) => ({
        type: "object",
        properties: { [name]: { type: "string" } },
        required: [name],
      });
      const long = "x".repeat(90);
      const first = [
        { name: "ping", inputSchema: { type: "object" } },
        { name: "either", inputSchema: { anyOf: [object("a"), object("b")] } },
        { name: long, inputSchema: { type: "object" } },
        { name: "scalar", inputSchema: { type: "string" } },
        { description: "Has no name" },
      ];
      const server = stub({
        pages: [
          { tools: first, nextCursor: "1" },
          { tools: [{ name: "pong" }], nextCursor: "1" },
        ],
      });
      const callLong = (request) => ({
        calls: [{ name: request.tools.find((name) => name.includes("xxx")), input: {} }],
      });
      const script = [call("s_ping"), call("s_pong"), call("s_either", { b: "1" }), callLong, "Done."];
      const { conversation, notices } = await startWithServers({ s: server.entry }, { script, api });
      expect(await conversation.turn("Go")).toBe("finished");
      expect(conversation.results().map(({ text }) => text)).toEqual([
        "ran ping",
        "ran pong",
        "ran either",
        `ran ${long}`,
      ]);
      expect(notices()).toEqual(["MCP server s: set aside scalar (its input is not an object)."]);
      expect(server.seen("tools/list")).toHaveLength(2);
    },
  );

  test("disabledTools are left out, and those beyond the limit are named", async () => {
    const tools = Array.from({ length: 102 }, (_, index) => ({ name: `t${1000 + index}` }));
    const servers = { s: { ...stub({ pages: [{ tools }] }).entry, disabledTools: ["t1000"] } };
    const { conversation, offered, notices } = await startWithServers(servers, { script: ["Done."] });
    await conversation.turn("Go");
    expect(offered()).toEqual(tools.slice(1, 101).map(({ name }) => `mcp__s_${name}`));
    expect(notices()[0]).toContain("t1101 (only 100 MCP tools fit");
  });

  test("a changed list leaves the running turn alone and counts from the next", async () => {
    const script = [call("s_change"), call("s_echo", { text: "still here" }), "Done.", "Done."];
    const { conversation, offered, find } = await startWithServers({ s: stub().entry }, { script });
    await conversation.turn("Go");
    expect(offered(2)).toEqual(offered(0));
    expect(conversation.results()[1].text).toBe("still here");
    await eventually(async () => (await find("s")).tools.length === 2);
    await conversation.turn("Again");
    expect(offered()).toEqual(["mcp__s_echo", "mcp__s_fresh"]);
  });
});

describe("calls", () => {
  test("ask first, showing their arguments, and a denied one never reaches the server", async () => {
    const server = stub();
    const script = [call("s_echo", { text: "no" }), call("s_echo", { text: "yes" }), "Done."];
    const { conversation, reaches } = await startWithServers(
      { s: server.entry },
      { script, interactive: true, approvalMode: "custom" },
    );
    await reaches("s", "ready");
    await conversation.send("Go");
    expect((await conversation.answer({ choice: "deny" })).preview.arguments).toEqual({ text: "no" });
    await conversation.answer();
    await conversation.ended();
    expect(server.seen("tools/call").map((each) => each.arguments)).toEqual([{ text: "yes" }]);
  });

  test("are held to the output limit, and what no model takes is named and left out", async () => {
    const noImage = { type: "image", mimeType: "image/png", data: Buffer.from([0, 1, 2]).toString("base64") };
    const script = [
      call("s_flood", { lines: 200_000 }),
      call("s_reply", { content: [noImage] }),
      call("s_reply", { content: [], structuredContent: { answer: 42 } }),
      "Done.",
    ];
    const { conversation } = await startWithServers({ s: stub().entry }, { script });
    await conversation.turn("Go");
    const [flood, image, structured] = conversation.results();
    expect(flood.text.length).toBeLessThan(100_000);
    expect(flood.text).toMatch(/^line 0\n.*artifact:\/\/.*line 199999/s);
    expect(image.content).toEqual([{ type: "text", text: "[Left out: 3 bytes of image/png]" }]);
    expect(structured.text).toBe('{"answer":42}');
  });

  test("fail with the cause when the answer is late or too large", async () => {
    const pages = [{ tools: [{ name: "huge" }] }];
    const servers = { big: stub({ pages }).entry, slow: { ...stub().entry, timeout: 5000 } };
    const { conversation } = await startWithServers(servers, {
      script: [call("big_huge"), call("slow_hang"), "Done."],
    });
    await conversation.turn("Go");
    expect(conversation.results().map(({ text }) => text)).toEqual([
      expect.stringContaining("more than 32 MiB"),
      expect.stringContaining("No answer within 5000 ms"),
    ]);
  });

  test("are cancelled at the server by Stop", async () => {
    const server = stub();
    const { conversation } = await startWithServers({ s: server.entry }, { script: [call("s_hang")] });
    await conversation.send("Go");
    await eventually(() => server.seen("tools/call").length);
    await conversation.stop();
    expect(await conversation.ended()).toBe("stopped");
    expect(conversation.results()[0].status).toBe("interrupted");
    await eventually(() => server.seen("notifications/cancelled").length);
  });

  test("are not replayed after a crash, and the restarted server has the same tools", async () => {
    const server = stub({ shuffles: true });
    const script = [call("s_crash"), call("s_echo", { text: "back" }), "Done.", "Done."];
    const { conversation } = await startWithServers({ s: server.entry }, { script });
    await conversation.turn("Go");
    await conversation.turn("Again");
    const [crash, echo] = conversation.results();
    expect(crash.text).toMatch(/exit code 3.*may or may not have taken effect/s);
    expect(echo.text).toBe("back");
    expect(server.seen("tools/call").map(({ name }) => name)).toEqual(["crash", "echo"]);
    expect(conversation.entries("setup")).toHaveLength(1);
  });
});

describe("a server's life", () => {
  test("a slow start holds up no turn in the window, and its tools join a later one", async () => {
    const go = join(tempFolder(), "go");
    const options = { script: ["One.", "Two."], interactive: true };
    const { conversation, offered, notices, reaches } = await startWithServers(
      { s: stub({ waitsFor: go }).entry },
      options,
    );
    expect(await conversation.turn("First")).toBe("finished");
    expect(offered()).toEqual([]);
    expect(notices()[0]).toContain("s is still starting");
    writeFileSync(go, "");
    await reaches("s", "ready");
    await conversation.turn("Second");
    expect(offered()).toContain("mcp__s_echo");
  });

  test("Stop ends the wait for a server", async () => {
    const server = stub({ waitsFor: "/never" });
    const { conversation, model, find } = await startWithServers({ s: server.entry });
    await conversation.send("Go");
    await eventually(() => server.seen("start").length);
    await conversation.stop();
    expect(await conversation.ended()).toBe("stopped");
    expect((await find("s")).state).toBe("starting");
    expect(model.requests).toEqual([]);
  });

  test("servers that cannot start say why, and the others work", async () => {
    const servers = {
      missing: { command: "no-such-program --flag" },
      unset: { command: "node", env: { KEY: "$" + "{NOT_SET}" } },
      dies: { command: "sh", args: ["-c", "echo 'Error: no database' >&2; exit 1"] },
      mute: { command: "sleep", args: ["60"], timeout: 200 },
      s: stub().entry,
    };
    const { conversation, notices } = await startWithServers(servers, {
      script: [call("s_echo", { text: "fine" }), "Done."],
    });
    await conversation.turn("Go");
    expect(conversation.results()[0].text).toBe("fine");
    expect(notices()).toEqual([
      expect.stringContaining('no-such-program --flag was not found. Put its arguments in "args".'),
      expect.stringContaining("needs the environment variable NOT_SET"),
      expect.stringContaining("exit code 1. It said: Error: no database"),
      expect.stringContaining("did not start within 200 ms"),
    ]);
  });

  test("conversations share one process, which comes back by itself and ends when it is turned off", async () => {
    const server = stub();
    const { host, project, conversation, reaches } = await startWithServers(
      { s: server.entry },
      { script: ["One.", "Two."] },
    );
    const other = await follow(host, (await host.request("conversations.create", { project })).id);
    await Promise.all([conversation.turn("Go"), other.turn("Go")]);
    expect(server.seen("start")).toEqual([expect.objectContaining({ cwd: project })]);
    process.kill(server.seen("start")[0].pid, "SIGKILL");
    const { pid } = await eventually(() => server.seen("start")[1]);
    await reaches("s", "ready");
    await host.request("mcp.setEnabled", { name: "s", enabled: false });
    expect((await reaches("s", "disabled")).tools).toEqual([]);
    await eventually(() => !isAlive(pid));
  });

  test("closing a project ends its servers", async () => {
    const server = stub();
    const { host, project, reaches } = await startWithServers({ s: server.entry });
    await reaches("s", "ready");
    await host.request("projects.close", { path: project });
    expect(isAlive(server.seen("start")[0].pid)).toBe(false);
  });

  test("closing the project lets a turn under way finish its calls first", async () => {
    const server = stub();
    const { host, project, model, conversation } = await startWithServers({ s: server.entry });
    const closeThenCall = () =>
      host.request("projects.close", { path: project }).then(() => call("s_echo", { text: "hi" }));
    model.push(closeThenCall, "Done.");
    await conversation.turn("Go");
    expect(conversation.results()).toMatchObject([{ status: "ok", text: "hi" }]);
    expect(isAlive(server.seen("start")[0].pid)).toBe(false);
  });

  test("a policy for a tool that its server does not have is reported", async () => {
    const approval = { mcp__my_notes_echo: "deny", "mcp__My-notes_token": "deny", mcp__elsewhere_echo: "deny" };
    const options = { script: ["Done."], settings: { tools: { approval } } };
    const { conversation, notices } = await startWithServers({ "My-notes": stub().entry }, options);
    await conversation.turn("Go");
    expect(notices()).toEqual([
      expect.stringContaining("tools.approval.mcp__my_notes_echo: its MCP server has no tool"),
    ]);
  });

  test("a subagent shares its parent's server, and its questions and deny rules", async () => {
    const server = stub();
    const task = { calls: [{ name: "task", input: { tasks: [{ description: "Echo", assignment: "Echo it" }] } }] };
    const script = [task, call("s_token"), call("s_echo", { text: "hi" }), "Echoed.", "Done."];
    const settings = { tools: { approval: { task: "allow", mcp__s_token: "deny" } } };
    const options = { script, settings, approvalMode: "custom", interactive: true };
    const { conversation, reaches } = await startWithServers({ s: server.entry }, options);
    await reaches("s", "ready");
    await conversation.send("Go");
    expect(await conversation.answer()).toMatchObject({ tool: "mcp__s_echo", requester: "Echo" });
    await conversation.ended();
    expect(server.seen("tools/call")).toMatchObject([{ name: "echo" }]);
    expect(server.seen("start")).toHaveLength(1);
  });

  test("an edit to mcp.json restarts only what it touches, and a broken file stops nothing", async () => {
    const [kept, changed] = [stub(), stub()];
    const { host, home, project, reaches } = await startWithServers(
      { kept: kept.entry, changed: changed.entry },
      { interactive: true },
    );
    await reaches("changed", "ready");
    configure(home, { kept: kept.entry, changed: { ...changed.entry, env: { MODE: "new" } } });
    expect((await eventually(() => changed.seen("start")[1])).env.MODE).toBe("new");
    writeFileSync(join(home, "mcp.json"), '{\n  "mcpServers": {\n  oops');
    expect((await host.request("mcp.list", { project })).problems).toEqual([
      expect.stringContaining("mcp.json, line 3"),
    ]);
    await reaches("kept", "ready");
    expect(kept.seen("start")).toHaveLength(1);
  });
});

describe("a project's servers", () => {
  const trust = async (host, project) => {
    const { fingerprint } = await host.request("trust.status", { project });
    await host.request("trust.answer", { project, fingerprint, trusted: true });
  };

  test("start only while the project is trusted as it stands", async () => {
    const server = stub();
    const listing = (entry) => JSON.stringify({ mcpServers: { p: entry } });
    const options = { files: { ".mcp.json": listing(server.entry) }, script: ["One.", "Two."] };
    const { host, project, conversation, notices, offered, write, reaches } = await startWithServers({}, options);
    await conversation.turn("Go");
    await expect(conversation.send("/mcp reconnect p")).rejects.toThrow("not trusted");
    expect(notices()).toEqual([expect.stringContaining("p is off, as this folder is not trusted")]);
    expect(server.seen("start")).toEqual([]);

    await trust(host, project);
    await conversation.turn("Again");
    expect(offered()).toContain("mcp__p_echo");

    write(".mcp.json", listing({ ...server.entry, env: { MODE: "other" } }));
    await reaches("p", "untrusted");
    await eventually(() => !isAlive(server.seen("start")[0].pid));
    expect(server.seen("start")).toHaveLength(1);
  });

  test("never take the place of the user's own", async () => {
    const [own, theirs] = [stub(), stub()];
    const files = { ".mcp.json": JSON.stringify({ mcpServers: { s: theirs.entry } }) };
    const { host, project, conversation, notices } = await startWithServers(
      { s: own.entry },
      { files, script: ["Done."] },
    );
    await trust(host, project);
    await conversation.turn("Go");
    expect([own.seen("start").length, theirs.seen("start").length]).toEqual([1, 0]);
    expect(notices()[0]).toContain("s is left out");
  });

  test("a launcher that reads its folder starts outside an untrusted project", async () => {
    const server = stub();
    const npx = join(tempFolder(), "npx");
    writeFileSync(npx, `#!/bin/sh\nexec "${process.execPath}" "$@"\n`, { mode: 0o755 });
    const { project, reaches } = await startWithServers({ s: { ...server.entry, command: npx } });
    await reaches("s", "ready");
    expect(server.seen("start")[0].cwd).not.toContain(project);
  });
});

describe("secrets", () => {
  const variable = (name: string) => `\${${name}}`;

  test("a server gets provider keys only by naming them, and no secret comes back out", async () => {
    const [plain, named] = [stub(), stub()];
    const env = { API_TOKEN: variable("OPENAI_API_KEY"), MODE: variable("UNSET:-production") };
    const servers = {
      plain: plain.entry,
      named: { command: named.entry.command, args: [...named.entry.args, "--api-key", "literal-secret"], env },
    };
    const options = {
      environment: { OPENAI_API_KEY: "sk-hush-hush", OTHER: "shared" },
      script: [call("named_token"), "Done."],
    };
    const { conversation, host, home, project } = await startWithServers(servers, options);
    await conversation.turn("Go");
    expect(JSON.stringify(plain.seen("start"))).not.toContain("sk-hush-hush");
    expect(plain.seen("start")[0].env.OTHER).toBe("shared");
    expect(named.seen("start")[0].env.API_TOKEN).toBe("sk-hush-hush");

    expect(conversation.results()[0].text).toBe("the token is [hidden], the mode production");
    const log = await host.request("mcp.log", { project, name: "named" });
    expect(log).toContain("starting with [hidden]");
    const logs = readdirSync(home, { recursive: true }).filter((path) => path.endsWith(".jsonl"));
    expect(logs).not.toEqual([]);
    const shown = [
      log,
      await host.request("mcp.list", { project }),
      logs.map((path) => readFileSync(join(home, path), "utf8")),
    ];
    expect(JSON.stringify(shown)).not.toMatch(/sk-hush-hush|literal-secret/);
  });
});
