import { execFileSync } from "node:child_process";
import { appendFileSync, chmodSync, closeSync, rmSync, symlinkSync, truncateSync, writeSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { fileTools } from "../support/file-tools.ts";
import { startConversation } from "../support/host.ts";

const numbers = (count) => Array.from({ length: count }, (_, index) => `n${index + 1}\n`).join("");
const PIXEL = Buffer.from("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7", "base64");

test.each([
  [":2-3", "2:n2\n3:n3"],
  [":2+2", "2:n2\n3:n3"],
  [":8", "8:n8\n9:n9"],
  [":8-99", "8:n8\n9:n9"],
  [":7-8,1-2", "1:n1\n2:n2\n...\n7:n7\n8:n8"],
  [":2-3:raw", "n2\nn3"],
])("%s selects lines", async (selector, expected) => {
  expect((await fileTools({ f: numbers(9) }).read(`f${selector}`)).replace(/^\[f#\w{3}\]\n/, "")).toBe(expected);
});

test("a name that looks like a selector is a name", async () => {
  expect(await fileTools({ "f:2": "x\n", f: numbers(3) }).read("f:2")).toMatch(/\n1:x$/);
});

test("says how to get what it left out, and :raw lifts the line limits", async () => {
  const tools = fileTools({ f: numbers(600), wide: `${"é".repeat(1000)}\n`, big: numbers(50_000) });
  expect(await tools.read("f")).toMatch(/500:n500\n\(600 lines in all\. For more, read f:501-\)$/);
  expect(await tools.read("f:raw")).toBe(numbers(600).trimEnd());
  expect(await tools.read("wide")).toContain(`1:${"é".repeat(384)}…\n(Cut short`);
  expect(await tools.read("wide:raw")).toBe("é".repeat(1000));
  const bounded = await tools.read("big:1-50000");
  expect(bounded.length).toBeLessThanOrEqual(50 * 1024);
  expect(bounded).toMatch(/For more, read big:\d+-50000/);
});

test.each([
  ["nope", "does not exist"],
  ["f/below", "f/below"],
  ["f:99", "ends at line 3"],
  ["f:3-2", "selects no lines"],
  ["binary", "binary file"],
  ["pipe", "not a regular file"],
  ["pipe.png", "not a regular file"],
  ["artifact://7", "has no artifact://7"],
])("refuses %s", async (path, reason) => {
  const tools = fileTools({ f: numbers(3), binary: "\0" });
  execFileSync("mkfifo", [tools.path("pipe"), tools.path("pipe.png")]);
  await expect(tools.read(path)).rejects.toThrow(reason);
});

test("lists a folder with modes and sizes", async () => {
  const tools = fileTools({ "run.sh": "12345", "src/a": "" });
  chmodSync(tools.path("run.sh"), 0o750);
  chmodSync(tools.path("src"), 0o700);
  symlinkSync("run.sh", tools.path("to"));
  expect(await tools.read(".")).toBe("./ (mode, bytes, name)\n0750 5 run.sh\n0700 - src/\nlink - to -> run.sh");
});

test("reads an artifact by range", async () => {
  const tools = fileTools();
  const { url, fd } = tools.artifacts.create();
  writeSync(fd, numbers(9));
  closeSync(fd);
  expect(await tools.read(`${url}:4+2`)).toBe("(artifact://0)\n4:n4\n5:n5");
});

test("gives an image to a model that takes them, and words to one that does not", async () => {
  const files = { "dot.gif": PIXEL };
  const script = [{ calls: [{ name: "read", input: { path: "dot.gif" } }] }, "Done"];
  const { conversation, model } = await startConversation({ script, files, api: "anthropic" });
  await conversation.turn("Look");
  expect(model.requests[1].raw).toContain(PIXEL.toString("base64"));
  const tools = fileTools(files);
  const output = await tools.run(await tools.tools[0].plan({ path: "dot.gif" }, { takesImages: false }));
  expect([output.text, output.images]).toEqual(["dot.gif: 1x1 image. This model cannot see images.", undefined]);
});

test("reads the end of a file of over 2 GiB in flat memory", async () => {
  const tools = fileTools({ huge: numbers(5000) });
  onTestFinished(() => rmSync(tools.path("huge")));
  truncateSync(tools.path("huge"), 2_200_000_000);
  appendFileSync(tools.path("huge"), "\nlast\n");
  const before = process.resourceUsage().maxRSS;
  expect(await tools.read("huge:5001-5002")).toMatch(/too large to edit\)\n5001:.{768}…\n5002:last\n/);
  expect((process.resourceUsage().maxRSS - before) / 1024).toBeLessThan(200);
});

test("a missing file's namesakes are suggested, but no secret or ignored one", async () => {
  const names = ["src/App.ts", "lib/app.ts", "out/app.ts", "api/.env", ".aws/config"];
  const { read, edit, call } = fileTools({
    ...Object.fromEntries(names.map((name) => [name, "a"])),
    ".gitignore": "out",
  });
  await expect(read("app.ts")).rejects.toThrow("app.ts does not exist. Did you mean lib/app.ts or src/App.ts?");
  await expect(edit("[lib/APP.ts#ABC]", "1:-")).rejects.toThrow("Did you mean lib/app.ts? To create it");
  await expect(call("replace", { path: "SRC/app.ts", old: "a", new: "b" })).rejects.toThrow("mean src/App.ts?");
  for (const path of [".env", "config", "../app.ts"]) await expect(read(path)).rejects.toThrow(/does not exist\.$/);
});
