import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { createServer as createSecureServer } from "node:https";
import { connect as dial } from "node:net";
import { join } from "node:path";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { tempFolder } from "../support/folders.ts";
import { startConversation } from "../support/host.ts";
import { connect, KEY, scripted } from "../support/model/client.ts";
import { APIS } from "../support/model/index.ts";
import { listenOnLoopback } from "../support/servers.ts";

afterEach(() => vi.unstubAllEnvs());

function listen(server) {
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return listenOnLoopback(server);
}

/** Passes every request on to the scripted model, whichever host it names. */
const forwardTo = (url: string) => (incoming, response) => {
  const target = new URL(new URL(incoming.url, url).pathname, url);
  const { method, headers } = incoming;
  incoming.pipe(
    request(target, { method, headers }, (answer) =>
      answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
    ),
  );
};

async function secureFront(url: string) {
  const folder = tempFolder();
  const names = "subjectAltName=DNS:model.invalid,IP:127.0.0.1";
  const make =
    "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout key.pem -out cert.pem -subj /CN=test";
  execFileSync("openssl", [...make.split(" "), "-addext", names], { cwd: folder, stdio: "ignore" });
  const caFile = join(folder, "cert.pem");
  const server = createSecureServer(
    { key: readFileSync(join(folder, "key.pem")), cert: readFileSync(caFile) },
    forwardTo(url),
  );
  return { caFile, port: await listen(server) };
}

function useProxy(port: number, start = "http://") {
  for (const name of ["npm_config_http_proxy", "npm_config_https_proxy", "http_proxy", "https_proxy"])
    vi.stubEnv(name, `${start}127.0.0.1:${port}`);
  for (const name of ["npm_config_no_proxy", "no_proxy", "NO_PROXY"]) vi.stubEnv(name, "");
}

describe.each(APIS)("%s", (api) => {
  test("sends nothing from the environment", async () => {
    for (const name of ["API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID", "CUSTOM_HEADERS"]) {
      for (const maker of ["OPENAI", "ANTHROPIC"]) vi.stubEnv(`${maker}_${name}`, "x-leak: leak");
    }
    const { model, send } = await scripted(api, ["ok"], {}, { apiKey: undefined, headers: { "X-Team": "blue" } });
    await send();
    expect(JSON.stringify(model.requests[0].headers)).not.toMatch(/leak|authorization|x-api-key/);
    expect(model.requests[0].headers["x-team"]).toBe("blue");
  });

  test("follows no redirect", async () => {
    const elsewhere = await scripted(api, ["ok"]);
    const location = `${elsewhere.model.url}/messages`;
    const { failure } = await scripted(api, [{ fault: { type: "status", status: 307, headers: { location } } }]);
    expect(await failure()).toMatchObject({ kind: "permanent", message: expect.stringContaining(location) });
    expect(elsewhere.model.requests).toEqual([]);
  });

  test("reuses connections, and replaces those that the server has closed", async () => {
    const { model } = await scripted(api, () => "ok");
    let connections = 0;
    const front = createServer(forwardTo(model.url)).on("connection", () => connections++);
    const { send } = await connect(api, `127.0.0.1:${await listen(front)}`);
    for (let step = 0; step < 20; step++) await send();
    // A step may begin before the last body's final bytes have arrived.
    expect(connections).toBeLessThan(10);
    front.closeAllConnections();
    expect((await send()).stop).toBe("end");
  });

  test("hangs up when the reply is stopped", async () => {
    const { model } = await scripted(api, [{ text: "Endless", fault: { type: "pings" } }]);
    const front = createServer(forwardTo(model.url));
    const closed = once(front, "request").then(([, response]) => once(response, "close"));
    const { send, deltas } = await connect(api, `127.0.0.1:${await listen(front)}`);
    const controller = new AbortController();
    const outcome = send(undefined, {}, controller.signal);
    await expect.poll(() => deltas.length, { timeout: 20_000 }).toBe(1);
    controller.abort();
    await expect(outcome).rejects.toThrow("aborted");
    await closed;
  });

  test("gives up on a server that never answers", async () => {
    const { failure } = await scripted(api, () => new Promise(() => {}), {}, { idleTimeout: 0.1 });
    expect((await failure()).message).toContain("sent nothing");
  });

  test("names the address of a server that hangs up", async () => {
    const port = await listen(createServer((incoming) => incoming.socket.destroy()));
    const { failure } = await connect(api, `127.0.0.1:${port}`);
    expect(await failure()).toMatchObject({
      kind: "transient",
      message: expect.stringContaining(`127.0.0.1:${port} failed (socket hang up)`),
    });
  });
});

test("a private certificate is refused until caFile names it", async () => {
  const { model } = await scripted("openai-chat", ["ok"]);
  const { port, caFile } = await secureFront(model.url);
  const url = `https://127.0.0.1:${port}/v1`;
  expect(await (await connect("openai-chat", url)).failure()).toMatchObject({
    kind: "permanent",
    message: expect.stringContaining("caFile"),
  });
  expect((await (await connect("openai-chat", url, { caFile })).send()).stop).toBe("end");
});

test("http goes through the proxy, except to loopback", async () => {
  const { model, send } = await scripted("openai-chat", ["ok", "ok"]);
  const seen = [];
  useProxy(await listen(createServer(forwardTo(model.url)).on("request", (incoming) => seen.push(incoming.url))));
  await send();
  await (await connect("openai-chat", "http://model.invalid/v1")).send();
  expect(seen).toEqual(["http://model.invalid/v1/chat/completions"]);
});

test("https is tunnelled through the proxy, which never sees the key", async () => {
  const { model } = await scripted("anthropic", ["ok"]);
  const { port, caFile } = await secureFront(model.url);
  const seen = [];
  const proxy = createServer().on("connect", (incoming, socket) => {
    seen.push(JSON.stringify([incoming.url, incoming.headers]));
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    socket.pipe(dial(port, "127.0.0.1")).pipe(socket);
  });
  useProxy(await listen(proxy));
  await (await connect("anthropic", "https://model.invalid", { caFile })).send();
  expect(seen).toEqual([expect.stringContaining("model.invalid:443")]);
  expect(seen[0]).not.toContain(KEY);
});

test.each([
  ["HTTP/1.1 407 Proxy Authentication Required", "permanent", "The proxy needs a login"],
  ["HTTP/1.1 502 Bad Gateway", "transient", "The proxy refused"],
  ["SSH-2.0-OpenSSH", "transient", "The proxy refused"],
])("a proxy that answers %s is reported without its password", async (answer, kind, words) => {
  const port = await listen(createServer().on("connect", (_, socket) => socket.end(`${answer}\r\n\r\n`)));
  useProxy(port, "http://me:hunter2@");
  const failure = await (await connect("anthropic", "https://model.invalid")).failure();
  expect(failure).toMatchObject({ kind, message: expect.stringContaining(words) });
  expect(failure.message).not.toContain("hunter2");
});

test("a proxy of another kind is refused, not gone round", async () => {
  useProxy(await listen(createServer()), "socks5://");
  const failure = await (await connect("openai-chat", "https://model.invalid")).failure();
  expect(failure).toMatchObject({ kind: "permanent", message: expect.stringContaining("http:// or https://") });
});

test("a bare host that knows no /v1 is asked without it from then on", async () => {
  const { model } = await scripted("openai-chat", ["One", "Two"]);
  const paths = [];
  const server = createServer((incoming, response) => {
    paths.push(incoming.url);
    if (incoming.url.startsWith("/v1")) return response.writeHead(404).end();
    incoming.url = `/v1${incoming.url}`;
    forwardTo(model.url)(incoming, response);
  });
  const provider = { baseUrl: `http://127.0.0.1:${await listen(server)}` };
  const { conversation } = await startConversation({ provider });
  expect([await conversation.turn("Hi"), await conversation.turn("More")]).toEqual(["finished", "finished"]);
  expect(paths).toEqual(["/v1/chat/completions", "/chat/completions", "/chat/completions"]);
});
