import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { afterAll, expect, test } from "vitest";
import { Artifacts } from "../../main/output/artifacts.ts";
import { outputLimits } from "../../main/output/limits.ts";
import { OutputSink } from "../../main/output/sink.ts";
import { truncateMiddle } from "../../main/output/truncate.ts";
import { splitMessages } from "../../main/processes/shell/messages.ts";
import { MESSAGE_START } from "../../main/processes/shell/script.ts";
import { parseState } from "../../main/processes/shell/state.ts";
import { settingsSchema } from "../../main/protocol/settings/index.ts";
import { removeFolder, tempFolder } from "../support/folders.ts";

const root = tempFolder();
afterAll(() => removeFolder(root));
let folders = 0;
const newArtifacts = () => new Artifacts(join(root, String(folders++)));
const limitsOf = (tools = {}) => outputLimits(settingsSchema.parse({ tools }).tools);
const SMALL = { spillThreshold: 120, headBytes: 50, tailBytes: 61, maxColumns: 25, artifactMaxBytes: 9001 };

function drain(chunks, limits = limitsOf()) {
  const artifacts = newArtifacts();
  const sink = new OutputSink(limits, artifacts);
  for (const chunk of chunks) sink.write(chunk);
  const result = sink.finish();
  const url = result.elided?.artifact;
  return { ...result, saved: url && readFileSync(artifacts.resolve(url), "utf8") };
}

function cutAt(whole, positions) {
  const cuts = [0, ...positions.map((position) => position % (whole.length + 1)).sort((a, b) => a - b), whole.length];
  return cuts.slice(1).map((end, index) => whole.slice(cuts[index], end));
}

const PLAIN = ["a", "word ", "\n", "\n\n", "é", "漢", "😀", "\t", "x".repeat(70), "line\n".repeat(20)];
const CONTROLS = ["\r", "\r\n", "\b", "\0", "\x07", "\x1b", "[", "\x1b[31m", "\x1b[K", "\x1b[2K", "\x1b[2A", "\x1b[B"];
const MORE = ["\x1b[J", "\x1b[G", "\x1b]0;title", "\x1b\\", "\x1b(B", "😀".repeat(2100), "y".repeat(4100)];
const textOf = (pieces) =>
  fc.array(fc.constantFrom(...pieces), { maxLength: 40, size: "max" }).map((parts) => parts.join(""));
const positions = fc.array(fc.nat(), { maxLength: 60, size: "max" });

test("the result does not depend on how the stream is chunked", async () => {
  const stream = fc.tuple(textOf([...PLAIN, ...CONTROLS, ...MORE]), fc.uint8Array(), textOf([...PLAIN, ...CONTROLS]));
  await fc.assert(
    fc.property(stream, positions, fc.constantFrom(SMALL, limitsOf()), (parts, cuts, limits) => {
      const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
      const whole = drain([bytes], limits);
      expect(drain(cutAt(bytes, cuts), limits)).toEqual(whole);
      const byteByByte = [...bytes].map((byte) => Uint8Array.of(byte));
      if (bytes.length < 3000) expect(drain(byteByByte, limits)).toEqual(whole);
      expect(whole.text).not.toMatch(/[\x00-\x08\x0b-\x1f]/);
    }),
    { seed: 4, numRuns: 600 },
  );
});

test("head, tail and the counts add up to the whole, and no cut splits a character", async () => {
  await fc.assert(
    fc.property(textOf(PLAIN), (whole) => {
      const { text, elided, saved } = drain([whole], { ...SMALL, maxColumns: Infinity });
      if (Buffer.byteLength(whole) <= SMALL.spillThreshold) return void expect(text).toBe(whole);
      const [shownHead, tail] = text.split(/\[….*\]\n/);
      const bytes = Buffer.from(whole);
      const tailStart = bytes.length - Buffer.byteLength(tail);
      const head = bytes.toString("utf8", 0, tailStart - elided.bytes);
      expect([head, `${head}\n`]).toContain(shownHead);
      expect(whole.endsWith(tail)).toBe(true);
      expect(whole.slice(head.length, -tail.length).split("\n").length - 1).toBe(elided.lines);
      expect(text).not.toContain("\ufffd");
      expect(saved).toBe(whole);
    }),
    { seed: 4, numRuns: 300 },
  );
});

test.each([
  ["colours and links", "\x1b[1;32mok\x1b[0m \x1b]8;;http://x\x1b\\link\x1b]8;;\x07\r\n", "ok link\n"],
  ["a progress bar", "get 10%\rget 100%\r\ndone\r", "get 100%\ndone"],
  ["a cleared spinner", "a\n⠋\x1b[1G\x1b[0K⠙\x1b[1G\x1b[0Kb\n", "a\nb\n"],
  ["backspaces", "wait |\b/\b-\b.", "wait ."],
  ["a redrawn block", "top\n1/9\n2/9\n\x1b[2K\x1b[1A\x1b[2K\x1b[1A\x1b[2K\x1b[Gall done\n", "top\nall done\n"],
  ["one line of several redrawn", "a: 1%\nb: 1%\n\x1b[2A\x1b[2Ka: ok\r\x1b[2Bend\n", "a: ok\nb: 1%\nend\n"],
  ["a cleared screen, which must lose nothing", "error\n\x1b[H\x1b[2J\x1b[3Jnext\n", "error\nnext\n"],
  ["an escape that never ends", "\x1b]stray\nkept\n", "\nkept\n"],
])("cleans %s", (_name, raw, clean) => {
  expect(drain([raw]).text).toBe(clean);
});

test("a long line is cut with its own notice, and saved whole", () => {
  const whole = `short\n${"é".repeat(500)}\nend\n`;
  expect(drain([whole])).toEqual({
    text: `short\n${"é".repeat(384)}…\nend\n[1 long line cut to 768 bytes. Full output: artifact://0]`,
    elided: { lines: 0, bytes: 232, artifact: "artifact://0" },
    saved: whole,
  });
  expect(drain([whole], limitsOf({ outputMaxColumns: 0 })).text).toBe(whole);
});

test("a capped artifact says so, in the result and in the file", () => {
  const { text, saved } = drain(["é\n".repeat(5000)], SMALL);
  expect(text).toContain("artifact://0 is capped and holds only the first 9000 of 15000 bytes");
  expect(saved).toMatch(/é\n\n\[Capped: .*\]\n$/);
});

test("truncateMiddle works in KiB, and leaves short text alone", () => {
  const limits = limitsOf({ artifactSpillThreshold: 2, artifactHeadBytes: 0, artifactTailBytes: 1 });
  expect(truncateMiddle("x".repeat(2048), limits, newArtifacts())).toBe("x".repeat(2048));
  expect(truncateMiddle("abc\n".repeat(1000), limits, newArtifacts())).toBe(
    `[… 744 lines (2976 bytes) elided. Full output: artifact://0]\n${"abc\n".repeat(256)}`,
  );
});

test("a failed save still truncates", () => {
  writeFileSync(join(root, "file"), "");
  const text = truncateMiddle("abc\n".repeat(1000), SMALL, new Artifacts(join(root, "file/artifacts")));
  expect(text).toMatch(/elided\. The full output could not be saved: ENOTDIR/);
});

test("the shell's messages are found wherever the chunks end", async () => {
  await fc.assert(
    fc.property(textOf([...PLAIN, ...CONTROLS, MESSAGE_START]), positions, (output, cuts) => {
      let seen = "";
      const receive = splitMessages("token", {
        output: (text) => (seen += text),
        message: (word, value) => (seen += `<${word} ${value}>`),
      });
      for (const chunk of cutAt(`${output}${MESSAGE_START}token end 7\x07after`, cuts)) receive(chunk);
      expect(seen).toBe(`${output}<end 7>after`);
    }),
    { seed: 4 },
  );
});

test("saved variables that would run code are not read back", () => {
  const lines = ['declare -x A="$(id)"', 'declare -x B="`id`"', 'declare -x C="x"; id', 'declare -x D="\\$fine"'];
  const state = parseState(Buffer.from(`/here\n\0${lines.join("\n")}\n`));
  expect(state).toEqual({ cwd: "/here", exports: new Map([["D", '"\\$fine"']]) });
});
