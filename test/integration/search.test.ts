import { execFileSync } from "node:child_process";
import { closeSync, mkdirSync, symlinkSync, writeFileSync, writeSync } from "node:fs";
import { join } from "node:path";
import iconv from "iconv-lite";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { bytes, fileTools, headerOf } from "../support/file-tools.ts";
import { git, tempFolder } from "../support/folders.ts";
import { startConversation } from "../support/host.ts";

const search = (tools, pattern, rest = {}) => tools.call("search", { pattern, ...rest });
const find = async (tools, pattern, rest = {}) => (await tools.call("find", { pattern, ...rest })).split("\n");
const filesIn = (text) => Array.from(text.matchAll(/^\[(.+)#\w+\]$/gm), ([, name]) => name);
const many = (count, entry) => Object.fromEntries(Array.from({ length: count }, (_, index) => entry(index)));

const TREE = {
  ".gitignore": "build/\n*.log\n",
  ".github/ci.yml": "needle\n",
  ".git/config": "needle\n",
  "build/out.ts": "needle\n",
  "debug.log": "needle\n",
  "src/a.ts": "needle\n",
  "src/deep/b.js": "needle\n",
};

describe("search", () => {
  test("shows hits among their neighbours, under a header that edit takes", async () => {
    const tools = fileTools({ "a.txt": "1\n2\n3\nneedle\n5\n6\n7\n" });
    const text = await search(tools, "ne+dle");
    expect(text).toMatch(/^\[a\.txt#\w{3}\]\n 2:2\n 3:3\n\*4:needle\n 5:5\n 6:6\n\(Skipped/);
    await expect(tools.edit(headerOf(text), "7:-")).rejects.toThrow("not shown line 7");
    await tools.edit(headerOf(text), "4:", "+pin");
    expect(tools.onDisk("a.txt")).toBe("1\n2\n3\npin\n5\n6\n7\n");
  });

  test("takes dotfiles but neither .git nor ignored files, unless asked", async () => {
    const tools = fileTools(TREE);
    expect(filesIn(await search(tools, "needle"))).toEqual([".github/ci.yml", "src/a.ts", "src/deep/b.js"]);
    expect(filesIn(await search(tools, "needle", { path: "build" }))).toEqual(["build/out.ts"]);
    expect(filesIn(await search(tools, "needle", { ignored: true }))).toHaveLength(5);
    expect(filesIn(await search(tools, "needle", { path: "*.ts" }))).toEqual(["src/a.ts"]);
    expect(filesIn(await search(tools, "needle", { path: "src/**/*.js" }))).toEqual(["src/deep/b.js"]);
  });

  test("obeys .gitignore without a repository, but not one above a repository's root", async () => {
    const plain = fileTools({ ".gitignore": "b\n", a: "needle", b: "needle" });
    expect(filesIn(await search(plain, "needle"))).toEqual(["a"]);
    const project = join(tempFolder({ ".gitignore": "*\n", "inner/a": "needle" }), "inner");
    git(project, "init", "--quiet");
    expect(filesIn(await search(fileTools({}, { project }), "needle"))).toEqual(["a"]);
  });

  test("answers alike whether or not a secret file or a link's target matches", async () => {
    const tools = fileTools({ ".env": "KEY=hunter2\n", "keys/id_rsa": "hunter2\n", "a.txt": "x\n" });
    const outside = tempFolder({ "b.txt": "hunter2\n" });
    symlinkSync(outside, tools.path("folder"));
    symlinkSync(join(outside, "b.txt"), tools.path("file"));
    symlinkSync(".env", tools.path("harmless"));
    for (const rest of [{}, { ignored: true }, { path: ".e*" }, { path: "keys" }]) {
      const miss = await search(tools, "nowhere", rest);
      expect(miss).toMatch(/^No matches.*may hold secrets/s);
      expect(await search(tools, "hunter2", rest)).toBe(miss);
    }
  });

  test("tells of a file that defeats the pattern, unless it is a secret", async () => {
    const content = `${"a".repeat(60)}!b\n`;
    expect(await search(fileTools({ slow: content }), "(?=a)(a|aa)+b")).toContain("could not be read, such as ./slow");
    expect(await search(fileTools({ ".env": content }), "(?=a)(a|aa)+b")).not.toContain("could not be read");
  });

  test("asks before searching a named secret, or through a link that leaves the project", async () => {
    const calls = [".env", "out/*.txt"].map((path) => ({ name: "search", input: { pattern: "KEY", path } }));
    const script = [{ calls: [calls[0]] }, { calls: [calls[1]] }, "Done"];
    const { conversation, project } = await startConversation({ script, files: { ".env": "KEY=1\n" } });
    symlinkSync(tempFolder({ "b.txt": "KEY=2\n" }), join(project, "out"));
    await conversation.send("Go");
    expect((await conversation.answer()).decision.rule).toContain("read-secret");
    expect((await conversation.answer({ choice: "deny" })).decision.rule).toContain("read-outside");
    await conversation.ended();
    expect(conversation.results().map(({ text }) => text.match(/KEY=\d/)?.[0])).toEqual(["KEY=1", undefined]);
  });

  test("finds text in any encoding and with any line ending", async () => {
    const japanese = "これは日本語のテキストです。文字コードを確認してください。\n".repeat(5);
    const tools = fileTools({
      bom: "\uFEFFcrème\n",
      cr: "one\rcrème\r",
      crlf: "one\r\ncrème\r\n",
      nfd: "one\ncre\u0300me\n",
      latin: bytes("one\ncr\xe8me\n"),
      sjis: iconv.encode(japanese, "shift_jis"),
      utf16: Buffer.from("\uFEFFone\r\ncrème\r\n", "utf16le"),
      binary: bytes("\0\ncr\xc3\xa8me\n"),
    });
    const text = await search(tools, "^crème$");
    expect(filesIn(text)).toEqual(["bom", "cr", "crlf", "latin", "nfd", "utf16"]);
    expect(text.normalize().match(/^\*.*/gm)).toEqual(["*1:crème", ...Array(5).fill("*2:crème")]);
    expect(filesIn(await search(tools, "日本語"))).toEqual(["sjis"]);
    expect(await search(tools, "cr.me", { path: "latin" })).toContain("*2:crème");
    await expect(search(tools, "cr", { path: "binary" })).rejects.toThrow("binary file");
  });

  test("keeps patterns and paths that look like options as text, and ignores the user's ripgrep settings", async () => {
    const tools = fileTools({ "--help": "use --files here\n", "-": "--files\n", "[id].ts": "--files\n" });
    vi.stubEnv("RIPGREP_CONFIG_PATH", join(tempFolder({ rc: "--invert-match\n" }), "rc"));
    onTestFinished(() => vi.unstubAllEnvs());
    expect(filesIn(await search(tools, "--files"))).toEqual(["-", "--help", "[id].ts"]);
    for (const path of ["--help", "-", "[id].ts"])
      expect(filesIn(await search(tools, "--files", { path }))).toEqual([path]);
  });

  test("takes look-around, falls back to literal text, and names other faults", async () => {
    const tools = fileTools({ a: "go(1)\ngone\n" });
    execFileSync("mkfifo", [tools.path("pipe")]);
    expect(await search(tools, "go(?=ne)")).toContain(" 1:go(1)\n*2:gone");
    expect(await search(tools, "go(")).toMatch(/literal text.*\*1:go\(1\)/s);
    expect(await search(tools, "a\\nb")).toContain("within one line");
    await expect(search(tools, "a", { path: "nope" })).rejects.toThrow("nope does not exist");
    await expect(search(tools, "a", { path: "pipe" })).rejects.toThrow("not a regular file");
    mkdirSync(tools.path("empty"));
    expect(await search(tools, "a", { path: "empty" })).toMatch(/^No matches.\n\(Skipped/);
  });

  test("bounds its output and says what it left out", async () => {
    const tools = fileTools(many(300, (index) => [`f${index}`, `${"needle ".repeat(5)}\n`.repeat(300)]));
    const text = await search(tools, "needle");
    expect(text.length).toBeLessThan(20_000);
    expect(text).toContain("(181+ more in this file, from line 21.)");
    expect(text).toContain(`Left out: matches in ${300 - filesIn(text).length} more files`);
    tools.save("long", `${"x".repeat(1e6)}pin\n`);
    expect((await search(tools, "pin")).length).toBeLessThan(1200);
  });

  test("searches artifacts and files too large to edit", async () => {
    const tools = fileTools();
    const { url, fd } = tools.artifacts.create();
    writeSync(fd, "ok\nFAIL x\n");
    closeSync(fd);
    expect(await search(tools, "FAIL", { path: url })).toBe("(artifact://0)\n 1:ok\n*2:FAIL x");
    writeFileSync(tools.path("big"), `${`${"x".repeat(99)}\n`.repeat(200_000)}FAIL\n`);
    expect(await search(tools, "FAIL")).toMatch(/too large to edit.*\*200001:FAIL/s);
  });
});

describe("find", () => {
  test("matches globs and parts of names, and never brings back what is ignored", async () => {
    const tools = fileTools(TREE);
    expect(await find(tools, "*.ts")).toEqual(["src/a.ts"]);
    expect(await find(tools, "*.ts", { ignored: true })).toEqual(["build/out.ts", "src/a.ts"]);
    expect(await find(tools, "src/**/*.{js,ts}")).toEqual(["src/a.ts", "src/deep/b.js"]);
    expect(await find(tools, "**/*", { path: "src" })).toEqual(["src/a.ts", "src/deep/", "src/deep/b.js"]);
    expect(await find(tools, "DEEP")).toEqual(["src/deep/"]);
    expect(await find(tools, "**/ci.yml")).toEqual([".github/ci.yml"]);
    expect(await find(tools, tools.path("src/*.ts"))).toEqual(["src/a.ts"]);
    expect(await find(tools, "*.log")).toEqual(["Nothing found.", "(Skipped: links and ignored files.)"]);
  });

  test("keeps odd names as text", async () => {
    const tools = fileTools({ "-rf/-x": "", "app/[id].tsx": "", "two\nlines.md": "" });
    expect(await find(tools, "-x", { path: "-rf" })).toEqual(["-rf/-x"]);
    expect(await find(tools, "[id].tsx")).toEqual(["app/[id].tsx"]);
    expect(await find(tools, "lines")).toEqual(['"two\\nlines.md"']);
    await expect(find(tools, "*a*a*a*a*a*b")).rejects.toThrow("stars at most");
  });

  test("bounds its output and says where the rest is", async () => {
    const rows = await find(fileTools(many(500, (index) => [`${index < 300 ? "a" : "b"}/${index}.txt`, ""])), "*.txt");
    expect(rows).toHaveLength(201);
    expect(rows.at(-1)).toContain("Left out 300 more: 200 in b/, 100 in a/");
  });
});
