import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { connect } from "node:net";
import { pipeline } from "node:stream";
import { expect, onTestFinished, test } from "vitest";
import { runCli, startCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { call, configure, stub } from "../support/mcp.ts";
import { eventually } from "../support/mcp-host.ts";
import { startHttpServer } from "../support/mcp-http.ts";
import { startModel } from "../support/model/index.ts";
import { isAlive } from "../support/processes.ts";

const RUN = ["run", "Go", "--approval-mode", "auto"];

async function setUp(script, files = {}) {
  const model = await startModel(script);
  onTestFinished(() => model.close());
  return { model, home: tempHome(model.config()), cwd: tempFolder(files) };
}

test("a run gets a project's tools only with --trust, and leaves no server behind", async () => {
  const server = stub({ stubborn: true });
  const files = { ".mcp.json": JSON.stringify({ mcpServers: { s: server.entry } }) };
  const { model, ...options } = await setUp(["None.", call("s_echo", { text: "hello" }), "Done."], files);
  expect((await runCli(RUN, options)).stderr).toContain("--trust");
  expect(server.seen("start")).toEqual([]);

  expect(await runCli([...RUN, "--trust"], options)).toMatchObject({
    status: 0,
    stderr: '  mcp__s_echo text: "hello"\n',
  });
  expect(model.requests.at(-1).lastResult).toBe("hello");
  expect(isAlive(server.seen("start")[0].pid)).toBe(false);
});

test("a server ends even when Belay is killed", async () => {
  const server = stub({ stubborn: true });
  const options = await setUp([call("s_hang")]);
  configure(options.home, { s: server.entry });
  const { child } = startCli(RUN, options);
  await eventually(() => server.seen("tools/call").length);
  const { pid } = server.seen("start")[0];
  expect(isAlive(pid)).toBe(true);
  child.kill("SIGKILL");
  await eventually(() => !isAlive(pid));
});

test("a server is reached through the proxy that the environment names", async () => {
  const server = await startHttpServer();
  const tunnels = [];
  const proxy = createServer().on("connect", (request, socket) => {
    tunnels.push(request.url);
    socket.write("HTTP/1.1 200 OK\r\n\r\n");
    pipeline(socket, connect(Number(new URL(server.url).port), "127.0.0.1"), socket, () => {});
  });
  onTestFinished(() => [server, proxy].forEach((each) => void each.close()));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  const options = await setUp([call("r_whoami"), "Done."]);
  configure(options.home, { r: { url: "http://mcp.invalid/mcp" } });
  await runCli(RUN, { ...options, environment: { HTTP_PROXY: `http://127.0.0.1:${proxy.address().port}` } });
  expect(server.calls).toEqual(["whoami"]);
  expect(tunnels).toContain("mcp.invalid:80");
});

test("the example server in the manual works", async () => {
  const manual = readFileSync(new URL("../../docs/mcp.md", import.meta.url), "utf8");
  const [, source] = /```js\n(.*?)```/s.exec(manual);
  const { model, ...options } = await setUp([call("words_count", { text: "one two three" }), "Done."]);
  const modules = new URL("../..", import.meta.url).pathname;
  configure(options.home, {
    words: { command: process.execPath, args: ["--input-type=module", "--eval", source], cwd: modules },
  });
  expect((await runCli(RUN, options)).status).toBe(0);
  expect(model.requests.at(-1).lastResult).toBe("3");
});
