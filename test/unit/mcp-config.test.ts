import { chmodSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { describe, expect, test } from "vitest";
import { parseConfig } from "../../main/mcp/config.ts";
import { addServer, removeServer, setEnabled } from "../../main/mcp/config-changes.ts";
import { ConfigFile } from "../../main/mcp/config-file.ts";
import { expandTarget } from "../../main/mcp/expand.ts";
import { Secrets } from "../../main/mcp/secrets.ts";
import { tempFolder } from "../support/folders.ts";

const targetOf = (entry: object) => parseConfig(JSON.stringify({ mcpServers: { s: entry } })).servers[0].target;
const fileWith = (bytes) => new ConfigFile(join(tempFolder({ "mcp.json": bytes }), "mcp.json"));
const variable = (name: string) => `\${${name}}`;
const NEW = { name: "new", target: "run", variables: "" };

describe("reading", () => {
  const url = "https://example.com/mcp";
  test.each([
    [
      { type: "streamable-http", url },
      { kind: "http", url },
    ],
    [
      { transport: "streamableHttp", url },
      { kind: "http", url },
    ],
    [
      { type: "SSE", url },
      { kind: "sse", url },
    ],
    [{ serverUrl: url }, { kind: "http", url }],
    [
      { type: "local", command: ["a", "b"], environment: { N: 1 } },
      { kind: "stdio", command: "a", args: ["b"], env: { N: "1" } },
    ],
    [
      { command: "a", args: ["--port", 80], env: null, timeout: "5000", autoApprove: ["x"] },
      { command: "a", args: ["--port", "80"] },
    ],
  ])("understands %j", (entry, target) => {
    expect(targetOf(entry)).toMatchObject(target);
  });

  test("a faulty entry is named with its line, and the others stand", () => {
    const { servers, problems } = parseConfig(`{ "servers": {
      "a": { "command": "x",
             "args": "--key hush" },
      "b": { "type": "carrier-pigeon" },
      "c": { "type": "http" },
      "d": { "command": "first" },
      "d": { "command": "second" }
    } }`);
    expect(servers).toMatchObject([{ name: "d", target: { command: "first" } }]);
    expect(problems).toEqual([
      'line 3: a.args: must be a list, like ["--flag", "value"]',
      "line 4: b.type: must be stdio, http or sse",
      expect.stringContaining('line 5: c: needs a "command"'),
      "line 7: d is listed twice, and only the first counts",
    ]);
  });

  test.each([
    ['{\r\n"mcpServers": {\r\n"a": {} "b": {}}}', "line 3: not valid JSON (comma expected)"],
    ['{\n"mcpServers": []}', "line 2: the file must look like"],
    ['{ "notes": { "command": "x" } }', 'line 1: no servers are read from "notes"'],
    [`{ "mcpServers": { ${'"a": 1,'.repeat(201)} } }`, "more than 200 servers"],
    [" ".repeat(2 ** 20 + 1), "at most 1 MiB"],
  ])("says what is wrong with a file (%#)", async (text, problem) => {
    expect((await fileWith(text).read()).problems).toEqual([expect.stringContaining(problem)]);
  });

  test("expands variables once, with fallbacks", () => {
    const args = [variable("A"), variable("env:A"), variable("B:-two"), variable("workspaceFolder"), "~/x", "$A"];
    const target = expandTarget(
      targetOf({ command: "x", args }),
      "/project",
      { A: variable("B"), HOME: "/home" },
      () => {},
    );
    expect(target.args).toEqual([variable("B"), variable("B"), "two", "/project", "/home/x", "$A"]);
  });
});

describe("saving", () => {
  const TEXT = '// Grüße\r\n{\r\n\t"mcpServers": {\r\n\t\t"old": { "command": "é" }, /* kept */\r\n\t},\r\n}\r\n';

  test.each([
    ["UTF-8 with a mark", Buffer.from(`\uFEFF${TEXT}`)],
    ["UTF-16LE", Buffer.from(`\uFEFF${TEXT}`, "utf16le")],
    ["UTF-16BE", Buffer.from(`\uFEFF${TEXT}`, "utf16le").swap16()],
  ])("adding and removing a server gives back the same bytes in %s", async (_, bytes) => {
    const file = fileWith(bytes);
    chmodSync(file.path, 0o640);
    await file.update((text) => addServer(text, NEW));
    expect((await file.read()).servers.map(({ target }) => target.command)).toEqual(["run", "é"]);
    await file.update((text) => removeServer(text, "new"));
    expect(readFileSync(file.path)).toEqual(bytes);
    expect(statSync(file.path).mode & 0o777).toBe(0o640);
  });

  test("a new file is private, and a broken one is never written", async () => {
    const fresh = new ConfigFile(join(tempFolder(), "mcp.json"));
    await fresh.update((text) =>
      addServer(text, { ...NEW, target: `node "a b" C:\\c --d='e f'`, variables: "K = v\r\n" }),
    );
    expect((await fresh.read()).servers[0].target).toMatchObject({
      args: ["a b", "C:\\c", "--d=e f"],
      env: { K: "v" },
    });
    expect(statSync(fresh.path).mode & 0o777).toBe(0o600);

    const broken = fileWith("{ oops");
    await expect(broken.update((text) => addServer(text, NEW))).rejects.toThrow("line 1");
    expect(readFileSync(broken.path, "utf8")).toBe("{ oops");
  });

  test("turning a server on undoes each way of turning it off", () => {
    const text = JSON.stringify({
      disabledServers: ["a", "b"],
      mcpServers: { a: { command: "x", enabled: false, disabled: true } },
    });
    expect(parse(setEnabled(text, "a", true))).toEqual({ disabledServers: ["b"], mcpServers: { a: { command: "x" } } });
  });

  test("whatever the layout, an edit keeps every other server and comment", async () => {
    const gap = fc.constantFrom("", " ", "\n  ", "\r\n\t", " // note\n", " /* note */ ");
    const entries = fc.array(fc.tuple(gap, gap), { minLength: 1, maxLength: 4 });
    const property = fc.property(entries, fc.boolean(), gap, fc.nat(), (gaps, trailingComma, last, pick) => {
      const listed = gaps.map(([before, after], index) => `${before}"s${index}": {"command": "x"}${after}`);
      const text = `{"mcpServers": {${listed.join(",")}${trailingComma ? "," : ""}${last}}}`;
      const names = gaps.map((_, index) => `s${index}`);
      const gone = names[pick % names.length];
      const expectEdit = (edited: string, left: string[]) => {
        expect(parseConfig(edited).servers.map(({ name }) => name)).toEqual(left);
        expect(edited.match(/note/g)).toEqual(text.match(/note/g));
      };
      expectEdit(addServer(text, NEW), ["new", ...names]);
      expectEdit(
        removeServer(text, gone),
        names.filter((name) => name !== gone),
      );
    });
    await fc.assert(property, { seed: 5, numRuns: 300 });
  });
});

describe("secrets", () => {
  const hide = (entry: object, text: string) => {
    const secrets = new Secrets();
    secrets.learn(targetOf(entry));
    return secrets.hide(text);
  };

  test.each([
    [{ command: "x", env: { GITHUB_PAT: "hush-hush" } }, "hush-hush"],
    [{ command: "x", env: { AWS_SECRET_ACCESS_KEY: "/k7MDENG/bPxRfi+CY" } }, "/k7MDENG/bPxRfi+CY"],
    [{ command: "x", env: { DB: "postgres://me:hush-hush@db/app" } }, "hush-hush"],
    [{ command: "x", env: { HOOK: "https://example.com/hook?token=hush-hush" } }, "hush-hush"],
    [{ command: "x", env: { ANYTHING: "xoxb-12345-67890-abcdefgh" } }, "xoxb-12345-67890-abcdefgh"],
    [{ command: "x", env: { OPENAPI_HEADERS: '{"Authorization": "Bearer hush-hush"}' } }, "hush-hush"],
    [{ command: "x", args: ["--token=hush-hush"] }, "hush-hush"],
    [{ command: "x", args: ["--header", "Authorization: Bearer hush-hush"] }, "hush-hush"],
    [{ url: "https://example.com/mcp?apiKey=hush%2Bhush" }, "hush%2Bhush"],
    [{ url: "https://example.com", headers: { "X-Api-Key": "hush-hush" } }, "hush-hush"],
    [{ url: "https://example.com", headers: { "X-Tenant": "hush-hush" } }, "hush-hush"],
  ])("are found in %j", (entry, secret) => {
    expect(hide(entry, `<${secret}>`)).toBe("<[hidden]>");
  });

  test("ordinary values are left in results", () => {
    const env = {
      NODE_ENV: "production",
      KEY_FILE: "/etc/keys/app.pem",
      AUTHOR: "Someone",
      MAX_TOKENS: "100000",
      AUTH_MODE: "default",
    };
    const headers = { Accept: "application/json" };
    const text = JSON.stringify([env, headers]);
    expect(hide({ url: "https://example.com", headers }, hide({ command: "x", env }, text))).toBe(text);
  });
});
