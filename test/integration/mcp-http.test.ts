import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { startHost } from "../support/host.ts";
import { call } from "../support/mcp.ts";
import { eventually, startWithServers } from "../support/mcp-host.ts";
import { startHttpServer } from "../support/mcp-http.ts";

async function remote(options = {}) {
  const server = await startHttpServer(options);
  onTestFinished(server.close);
  return server;
}

test("headers are expanded and sent, and their secrets never come back", async () => {
  const server = await remote({ key: "Bearer right-key" });
  const entry = (variable: string) => ({
    url: server.url,
    headers: { Authorization: `Bearer \${${variable}}`, "X-Team": "blue" },
  });
  const options = { environment: { GOOD: "right-key", BAD: "wrong-key" }, script: [call("good_whoami"), "Done."] };
  const { conversation, find } = await startWithServers({ good: entry("GOOD"), bad: entry("BAD") }, options);
  await conversation.turn("Go");
  expect(conversation.results()[0].text).toBe("You are Bearer [hidden]");
  expect(server.requests.filter(({ headers }) => headers["x-team"] !== "blue")).toEqual([]);
  expect(await find("bad")).toMatchObject({
    state: "failed",
    error: expect.stringMatching(/refused the credentials.*401.*\[hidden]/),
  });
});

test.each([true, false])("an answer that is too large fails its call alone (as JSON: %s)", async (json) => {
  const server = await remote({ huge: true, json });
  const script = [call("r_huge"), call("r_whoami"), "Done."];
  const { conversation, host, project } = await startWithServers({ r: { url: server.url } }, { script });
  await conversation.turn("Go");
  expect(conversation.results().map(({ status }) => status)).toEqual(["error", "ok"]);
  expect(JSON.stringify(await host.request("mcp.log", { project, name: "r" }))).toContain("more than 32 MiB");
});

test("a server that speaks only the 2026 protocol works", async () => {
  const server = await remote({ modernOnly: true });
  const { conversation } = await startWithServers({ r: { url: server.url } }, { script: [call("r_whoami"), "Done."] });
  await conversation.turn("Go");
  expect(conversation.results()).toMatchObject([{ status: "ok" }]);
});

test.each(["/mcp", "/sse"])(
  "a call to %s whose connection drops fails at once, and is not sent again",
  async (path) => {
    const server = await remote();
    const script = [call("r_hang"), call("r_whoami"), "Done."];
    const { conversation } = await startWithServers({ r: { url: new URL(path, server.url) } }, { script });
    await conversation.send("Go");
    await eventually(() => server.calls.length);
    server.dropConnections();
    await conversation.ended();
    expect(conversation.results()).toMatchObject([
      { status: "error", text: expect.stringContaining("was not sent again") },
      { status: "ok" },
    ]);
    expect(server.calls).toEqual(["hang", "whoami"]);
  },
);

test("a call that an ended session turned away runs once, in a new session", async () => {
  const server = await remote();
  const forget = () => {
    server.sessions.clear();
    return call("r_whoami");
  };
  const { conversation } = await startWithServers({ r: { url: server.url } }, { script: [forget, "Done."] });
  await conversation.turn("Go");
  expect(conversation.results()).toMatchObject([{ status: "ok" }]);
  expect(server.calls).toEqual(["whoami"]);
});

test("a server that goes away keeps its tools listed, and is found again", async () => {
  const server = await remote();
  const script = ["One.", call("r_whoami"), "Two.", call("r_whoami"), "Three."];
  const { conversation, reaches } = await startWithServers({ r: { url: server.url } }, { script });
  await conversation.turn("First");
  server.close();
  await reaches("r", "reconnecting");
  await conversation.turn("Second");
  server.resume();
  await reaches("r", "ready");
  await conversation.turn("Third");
  expect(conversation.results()).toMatchObject([
    { text: expect.stringMatching(/nothing was sent.*ECONNREFUSED/) },
    { status: "ok" },
  ]);
  expect(conversation.entries("setup")).toHaveLength(1);
});

test("an untrusted project's address hears nothing", async () => {
  const server = await remote();
  const files = { ".mcp.json": JSON.stringify({ mcpServers: { r: { url: server.url } } }) };
  const { conversation, host, project } = await startWithServers({}, { files, script: ["Done."] });
  await conversation.turn("Go");
  await expect(host.request("mcp.signIn", { project, name: "r" })).rejects.toThrow("no sign-in");
  expect(server.requests).toEqual([]);
});

test("signing in waits for the user, checks the state, refreshes by itself and lasts until signing out", async () => {
  const server = await remote({ oauth: true });
  const expire = () => {
    server.accessTokens.clear();
    return call("r_whoami");
  };
  const { conversation, host, home, project, reaches } = await startWithServers(
    { r: { url: server.url } },
    { script: [expire, "Done."] },
  );
  await reaches("r", "needsSignIn");
  expect(server.requests.map(({ path }) => path)).toEqual(["/mcp"]);

  const page = await host.request("mcp.signIn", { project, name: "r" });
  const callback = new URL(page).searchParams.get("redirect_uri");
  expect((await fetch(`${callback}?code=other&state=stale`)).status).toBe(400);
  expect(await (await fetch(page)).text()).toContain("You are signed in");
  expect((await reaches("r", "ready")).signedIn).toBe(true);

  await conversation.turn("Go");
  expect(conversation.results()[0].text).toBe("You are Bearer [hidden]");
  expect(server.calls).toEqual(["whoami"]);
  expect(readFileSync(join(home, "secrets.json"), "utf8")).toContain([...server.accessTokens][0]);

  const later = startHost(home);
  await eventually(async () => (await later.request("mcp.list", { project })).servers[0].state === "ready");
  await host.request("mcp.signOut", { project, name: "r" });
  await reaches("r", "needsSignIn");
  expect(readFileSync(join(home, "secrets.json"), "utf8")).not.toContain("refresh-secret");
});

test("a sign-in that the user declines says so", async () => {
  const server = await remote({ oauth: true });
  const { host, project, reaches, find } = await startWithServers({ r: { url: server.url } });
  await reaches("r", "needsSignIn");
  const query = new URL(await host.request("mcp.signIn", { project, name: "r" })).searchParams;
  await fetch(`${query.get("redirect_uri")}?error=access_denied&state=${query.get("state")}`);
  expect(await find("r")).toMatchObject({ state: "needsSignIn", error: "The sign-in failed: access_denied" });
});
