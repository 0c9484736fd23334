import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, onTestFinished, test } from "vitest";
import { readBody } from "../../main/web/page.ts";
import { isPrivate } from "../../main/web/private-address.ts";
import { follow, startConversation } from "../support/host.ts";

const call = (name, input) => ({ calls: [{ name, input }] });

async function resultOf(name, input, settings = {}) {
  const { conversation } = await startConversation({
    script: [call(name, input), "Done."],
    approvalMode: "auto",
    settings,
  });
  await conversation.turn("go");
  return conversation.results()[0];
}

/** Each page is its status, headers and body. */
async function serve(pages) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    const [status, headers, body] = pages[url];
    response.writeHead(status, headers).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { asked, origin: `http://127.0.0.1:${server.address().port}` };
}

describe("fetch", () => {
  test("a host that is always allowed is saved, and its redirect to another still asks", async () => {
    const other = await serve({});
    const { origin } = await serve({ "/a": [200, {}, "a"], "/b": [302, { location: `${other.origin}/c` }, ""] });
    const script = [call("fetch", { url: `${origin}/a` }), "Done.", call("fetch", { url: `${origin}/b` })];
    const { conversation, host, project } = await startConversation({ script });
    await conversation.send("Go");
    await conversation.answer({ choice: "always", grants: (await conversation.approval()).decision.suggestions });
    await conversation.ended();

    const next = await follow(host, (await host.request("conversations.create", { project })).id);
    await next.send("Go");
    expect((await next.approval()).preview.subject).toBe(`${other.origin}/c`);
    expect(next.entries("decision")[0].rule).toBe(`tools.fetchHosts: ${new URL(origin).host}`);
    expect(other.asked).toEqual([]);
  });

  test("gives a page's main content as Markdown, in the page's own charset", async () => {
    const html = `<nav>Menu</nav><main><h1>Crème</h1><script>run()</script><a href="../b">next</a><pre><code><span>a &lt; b</span></code></pre></main>`;
    const { origin } = await serve({
      "/docs/a": [200, { "content-type": "text/html; charset=iso-8859-1" }, Buffer.from(html, "latin1")],
    });
    const { text } = await resultOf("fetch", { url: `${origin}/docs/a` });
    expect(text.split(/\n+/)).toEqual(["# Crème", `[next](${origin}/b)`, "```", "a < b", "```"]);
  });

  test.each([
    ["text/html", Buffer.from('<meta charset="windows-1251"><p>\xe4\xe0', "latin1")],
    ["text/plain; charset=utf8mb4", "да"],
    ["text/html, text/html; charset=UTF-8;;", "<p>да"],
    ["text", "да"],
    ["application/octet-stream", Buffer.from("\uFEFFда", "utf16le")],
  ])("reads a page served as %s", async (type, body) => {
    const { origin } = await serve({ "/": [200, { "content-type": type }, body] });
    expect((await resultOf("fetch", { url: origin })).text).toBe("да");
  });

  test("keeps what came of a body that outlasts the time limit", async () => {
    const timeout = new AbortController();
    const body = new ReadableStream({
      start: (stream) => stream.enqueue(Buffer.from("tick")),
      pull(stream) {
        timeout.abort();
        stream.error(timeout.signal.reason);
      },
    });
    const { bytes, cutShort } = await readBody(new Response(body), timeout.signal);
    expect([String(bytes), cutShort]).toEqual(["tick", expect.stringContaining("had not ended")]);
  });

  test("asks before the request and again before each redirect", async () => {
    const { origin, asked } = await serve({ "/a": [302, { location: "/b" }], "/b": [307, { location: "/c" }] });
    const { conversation } = await startConversation({ script: [call("fetch", { url: `${origin}/a` }), "Done."] });
    await conversation.send("go");
    await conversation.approval();
    expect(asked).toEqual([]);
    await conversation.answer();
    expect((await conversation.answer()).preview.subject).toBe(`${origin}/b`);
    await conversation.answer({ choice: "deny" });
    await conversation.ended();
    expect(asked).toEqual(["/a", "/b"]);
    expect(conversation.results()).toMatchObject([{ status: "denied" }]);
  });

  test.each([
    ["a redirect loop", [302, { location: "/" }], "More than 5 redirects"],
    ["a redirect to a file", [302, { location: "file:///nothing" }], "not an http or https URL"],
    ["binary data", [200, { "content-type": "application/pdf" }, "%PDF"], "application/pdf, not text"],
    ["a missing page", [404, {}, "No such page"], "[HTTP 404]\nNo such page"],
    [
      "a small body that unpacks to 60 MB",
      [200, { "content-encoding": "gzip" }, gzipSync("row\n".repeat(15e6))],
      "first 5 MiB",
    ],
  ])("says what is wrong with %s", async (_name, page, message) => {
    const { text } = await resultOf("fetch", { url: (await serve({ "/": page })).origin });
    expect(text).toContain(message);
    expect(text.length).toBeLessThan(60_000);
  });

  test("tells private addresses in any spelling, without connecting", async () => {
    const hosts = ["127.1", "0x7f000001", "[::1]", "[::ffff:10.0.0.1]", "192.168.0.1", "203.0.113.9"];
    const verdicts = await Promise.all(hosts.map((host) => isPrivate(new URL(`http://${host}/`))));
    expect(verdicts).toEqual([true, true, true, true, true, false]);
  });
});

describe("ask", () => {
  const question = call("ask", { question: "Which port?", choices: ["80", "8080"] });

  test("waits for a choice, in auto too", async () => {
    const { conversation } = await startConversation({ script: [question, "Done."], approvalMode: "auto" });
    await conversation.send("go");
    await conversation.answer({ choice: "reply", text: "8080" });
    await conversation.ended();
    expect(conversation.results()[0].text).toBe("The user answered: 8080");
  });

  test("takes a message as the answer", async () => {
    const { conversation, model } = await startConversation({ script: [question, "Done."] });
    await conversation.send("go");
    await conversation.approval();
    await conversation.turn("Neither: 3000");
    expect(model.requests[1].lastUserText).toBe("Neither: 3000");
  });

  test("neither a reply nor a message approves a call", async () => {
    const { conversation, project } = await startConversation({
      script: [call("write", { path: "a", content: "" }), "Done."],
    });
    await conversation.send("go");
    await conversation.approval();
    await conversation.send("yes");
    await conversation.answer({ choice: "reply", text: "yes" });
    await conversation.ended();
    expect(existsSync(join(project, "a"))).toBe(false);
  });
});

test("render_mermaid is off by default, and when on gives a text diagram or the syntax error", async () => {
  const on = { renderMermaid: { enabled: true } };
  const mermaid = "graph LR; A[one; two]-->B; B-->|so|C";
  expect((await resultOf("render_mermaid", { mermaid })).text).toContain("There is no tool");
  expect((await resultOf("render_mermaid", { mermaid }, on)).text).toMatch(/one; two.*►.*B.*so.*►.*C/);
  expect(await resultOf("render_mermaid", { mermaid: "graph TD\n A --> B[[x" }, on)).toMatchObject({
    status: "error",
    text: expect.stringContaining("line 2"),
  });
});

test("the system prompt and the default tools stay within 3,000 tokens", async () => {
  const { conversation, model } = await startConversation({ script: ["Hello."] });
  await conversation.turn("Hello");
  const [{ system, body }] = model.requests;
  expect(countTokens(system) + countTokens(JSON.stringify(body.tools))).toBeLessThanOrEqual(3000);
});
