import { execFileSync } from "node:child_process";
import { chmodSync, linkSync, lstatSync, readFileSync, statSync, symlinkSync, truncateSync } from "node:fs";
import iconv from "iconv-lite";
import { expect, test } from "vitest";
import { bytes, fileTools, headerOf } from "../support/file-tools.ts";

test("an edit of a Latin-1 file changes one byte, and text that it cannot hold is refused", async () => {
  const tools = fileTools({ "menu.ini": bytes("dish=cr\xe8me br\xfbl\xe9e\nprice=4\n") });
  expect(await tools.read("menu.ini")).toContain("1:dish=crème brûlée");
  const header = headerOf(await tools.edit(await tools.open("menu.ini"), "2:", "+price=5"));
  await expect(tools.edit(header, "2:", "+price=五")).rejects.toThrow('cannot hold "五"');
  expect(tools.onDisk("menu.ini")).toBe("dish=cr\xe8me br\xfbl\xe9e\nprice=5\n");
});

test("new lines end like the line that they replace, and the others keep their own endings", async () => {
  const tools = fileTools({ f: "a=1\r\nb=2\r\nc=3\nd=4" });
  const plan = await tools.plan("edit", { input: `${await tools.open("f")}\n2:\n+x\n+y` });
  expect(plan.preview.files[0].hunks).toEqual([
    { oldStart: 1, newStart: 1, lines: [" a=1", "-b=2", "+x", "+y", " c=3", " d=4"] },
  ]);
  await tools.run(plan);
  expect(tools.onDisk("f")).toBe("a=1\r\nx\r\ny\r\nc=3\nd=4");
});

test("a BOM is never shown, and survives a write and an edit of line 1 exactly once", async () => {
  const tools = fileTools({ "towns.csv": "\uFEFFname\nMalmö\n" });
  expect(await tools.read("towns.csv")).toContain("\n1:name\n");
  const written = await tools.call("write", { path: "towns.csv", content: "name\nLund\n" });
  await tools.edit(headerOf(written), "1:", "+town");
  expect(tools.onDisk("towns.csv")).toBe("\xef\xbb\xbftown\nLund\n");
});

test("a BOM that the model gives a new file is kept like any other", async () => {
  const tools = fileTools();
  await tools.call("write", { path: "f", content: "\uFEFFa\n" });
  expect(await tools.read("f")).toContain("\n1:a");
  await tools.call("write", { path: "f", content: "b\n" });
  expect(tools.onDisk("f")).toBe("\xef\xbb\xbfb\n");
});

test("the preview tells of a final newline that goes", async () => {
  const plan = await fileTools({ f: "a\n" }).plan("replace", { path: "f", old: "a\n", new: "b" });
  expect(plan.preview.files[0].hunks).toMatchObject([{ lines: ["-a", "+b"], finalNewline: "removed" }]);
});

test.each(["a=é", "naïve café"])("a scrap of Latin-1 such as %s is not taken for another code page", async (text) => {
  expect(await fileTools({ f: bytes(`${text}\n`) }).read("f")).toContain(`1:${text}`);
});

const SAMPLES = {
  "utf-16le": "\uFEFFĊ\u0a05 ਅĀ 😀",
  "utf-16be": "\uFEFFĀ\u0a05 😀",
  "utf-32le": "\uFEFFĊ 😀",
  shift_jis: "これは日本語のテキストです。文字コードを確認してください。".repeat(3),
  gb18030: "这是一个中文的文本文件，我们在这里测试它的编码是不是正确的。".repeat(3),
  "windows-1251": "Это обычный русский текст, который нужно сохранить без изменений и потерь. ".repeat(3),
};

test.each(Object.entries(SAMPLES))("every tool reads and keeps %s", async (encoding, text) => {
  const saved = (value) => iconv.encode(`${text}\r\n${value}\r\nend`, encoding);
  const shown = text.replace("\uFEFF", "");
  const tools = fileTools({ f: saved("one") });
  expect(await tools.read("f")).toContain(`\n1:${shown}\n2:one\n3:end`);
  await tools.edit(await tools.open("f"), "2:", `+two ${shown}`);
  expect(readFileSync(tools.path("f"))).toEqual(saved(`two ${shown}`));
  await tools.call("replace", { path: "f", old: "two", new: "three" });
  expect(readFileSync(tools.path("f"))).toEqual(saved(`three ${shown}`));
  await tools.call("write", { path: "f", content: `${shown}\nfour\nend` });
  expect(readFileSync(tools.path("f"))).toEqual(saved("four"));
});

test("bytes that are invalid in the file's encoding are kept, moved, and never written back as U+FFFD", async () => {
  const tools = fileTools({ f: bytes("\xef\xbb\xbfa\nb \xff\n") });
  await expect(tools.call("replace", { path: "f", old: "b", new: "c" })).rejects.toThrow("would destroy them");
  await tools.edit(await tools.open("f"), "1-2:", "^2", "+z");
  expect(tools.onDisk("f")).toBe("\xef\xbb\xbfb \xff\nz\n");
});

test.each([0o750, 0o600])("mode %o, the inode and both kinds of link survive", async (mode) => {
  const tools = fileTools({ f: "a\n" });
  chmodSync(tools.path("f"), mode);
  linkSync(tools.path("f"), tools.path("hard"));
  symlinkSync("f", tools.path("soft"));
  const before = statSync(tools.path("f"));
  await tools.edit(await tools.open("soft"), "1:", "+b");
  await tools.call("write", { path: "soft", content: "c\n" });
  expect(statSync(tools.path("f"))).toMatchObject({ mode: before.mode, ino: before.ino });
  expect(lstatSync(tools.path("soft")).isSymbolicLink()).toBe(true);
  expect(tools.onDisk("hard")).toBe("c\n");
  await expect(tools.edit("[f]", "EOF:", "+x", "[hard]", "EOF:", "+y")).rejects.toThrow("are one file");
});

test.each([
  ["frozen", "read-only (mode 0444)"],
  ["binary", "binary file"],
  ["pipe", "not a regular file"],
  ["/dev/null", "not a regular file"],
  ["huge", "too large to edit"],
  [".", "is a folder"],
  ["new/", "names a folder"],
  ["artifact://0", "is a URL"],
])("every tool refuses %s while planning", async (path, reason) => {
  const tools = fileTools({ frozen: "a\n", binary: "a\0\n", huge: "a\n" });
  chmodSync(tools.path("frozen"), 0o444);
  execFileSync("mkfifo", [tools.path("pipe")]);
  truncateSync(tools.path("huge"), 2 ** 32);
  await expect(tools.plan("edit", { input: `[${path}]\nEOF:\n+x` })).rejects.toThrow(reason);
  await expect(tools.plan("replace", { path, old: "a", new: "b" })).rejects.toThrow(reason);
  await expect(tools.plan("write", { path, content: "b" })).rejects.toThrow(reason);
});

test("a character that Shift JIS has two codes for keeps its own on an edited line", async () => {
  const prose = iconv.encode("こんにちは、世界です。これは日本語の文章です\n".repeat(3), "cp932").toString("latin1");
  const mixed = "\x87\x90 \x81\xe0 y=1\n";
  const tools = fileTools({ f: bytes(`${prose}\x87\x90 \xed\x40 x=1\n${mixed}`) });
  await tools.call("replace", { path: "f", old: "x=1", new: "x=2" });
  await expect(tools.call("replace", { path: "f", old: "y=1", new: "y=2" })).rejects.toThrow("look alike");
  expect(tools.onDisk("f")).toBe(`${prose}\x87\x90 \xed\x40 x=2\n${mixed}`);
});

test("replacements on neighbouring lines show as one block, and each line keeps its ending", async () => {
  const tools = fileTools({ f: "a1\r\na2\na3" });
  const plan = await tools.plan("replace", { path: "f", old: "a", new: "b", all: true });
  expect(plan.preview.files[0].hunks[0].lines).toEqual(["-a1", "-a2", "-a3", "+b1", "+b2", "+b3"]);
  await tools.run(plan);
  expect(tools.onDisk("f")).toBe("b1\r\nb2\nb3");
});

test.each(["UTF-16LE", "UTF-16BE"])("%s without a BOM is edited as it is, and numbers stay binary", async (name) => {
  const encoded = (text) =>
    name === "UTF-16LE" ? Buffer.from(text, "utf16le") : Buffer.from(text, "utf16le").swap16();
  const numbers = encoded(String.fromCharCode(...Array(120).keys()));
  const { read, call, onDisk } = fileTools({ "a.txt": encoded("one\r\ncrème\r\n"), numbers });
  expect(await read("a.txt")).toContain(`2:crème\n(Read as ${name};`);
  await call("replace", { path: "a.txt", old: "one", new: "two" });
  expect(onDisk("a.txt")).toBe(encoded("two\r\ncrème\r\n").toString("latin1"));
  await expect(read("numbers")).rejects.toThrow("binary file");
});
