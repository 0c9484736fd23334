import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { ConversationLog, LOG_FILE, placeEntry } from "../../main/storage/conversations/log.ts";
import { tempFolder } from "../support/folders.ts";

const awkward = fc.constantFrom("\n", "\r", "\0", "\u2028", "\ud800", '"', "\\", "😀", "a");
const texts = fc.array(fc.string({ unit: awkward }), { minLength: 1, maxLength: 8 });
const said = (text: string, parentId) => placeEntry({ type: "user", content: [{ type: "text", text }] }, parentId);
const check = (property) => fc.assert(property, { seed: 1, numRuns: 40 });

async function append(directory: string, messages: string[], from = undefined) {
  const log = new ConversationLog(directory);
  let parentId = from ?? (await log.read()).branch.at(-1)?.id ?? null;
  log.lock();
  const entries = messages.map((text) => {
    const entry = said(text, parentId);
    parentId = entry.id;
    log.append(entry);
    return entry;
  });
  await log.unlock();
  return entries;
}

async function logOf(messages: string[]) {
  const directory = tempFolder();
  ConversationLog.create(directory, { id: "id", project: "/project", at: 0 });
  const entries = await append(directory, messages);
  return { directory, entries, path: join(directory, LOG_FILE), read: () => new ConversationLog(directory).read() };
}

test("any text comes back as it was written", () =>
  check(
    fc.property(texts, async (messages) => {
      const { entries, read } = await logOf(messages);
      expect(await read()).toMatchObject({ branch: entries, damagedLines: [] });
    }),
  ));

test("cut at any byte, a log keeps its whole records and takes new ones", () =>
  check(
    fc.property(texts, fc.nat(), async (messages, offset) => {
      const { directory, entries, path, read } = await logOf(messages);
      const bytes = readFileSync(path);
      const body = bytes.indexOf("\n") + 1;
      const cut = body + (offset % (bytes.length - body));
      // A record that lacks only its line break is whole.
      const whole = bytes.subarray(body, cut + 1).filter((byte) => byte === 0x0a).length;
      writeFileSync(path, bytes.subarray(0, cut));
      const added = await append(directory, ["after"]);
      expect((await read()).branch).toEqual([...entries.slice(0, whole), ...added]);
    }),
  ));

test("a damaged line costs only its own record, and is reported", () =>
  check(
    fc.property(
      texts,
      fc.nat(),
      fc.constantFrom("{", "null", "\0\0\0", '{"type":"user"}'),
      async (messages, pick, junk) => {
        const { entries, path, read } = await logOf(messages);
        const lost = pick % entries.length;
        writeFileSync(
          path,
          readFileSync(path, "utf8")
            .split("\n")
            .with(lost + 1, junk)
            .join("\n"),
        );
        expect(await read()).toMatchObject({ branch: entries.toSpliced(lost, 1), damagedLines: [lost + 2] });
      },
    ),
  ));

test("the branch is the one written last", async () => {
  const { directory, entries, read } = await logOf(["root", "abandoned"]);
  const fork = await append(directory, ["taken"], entries[0].id);
  expect((await read()).branch).toEqual([entries[0], ...fork]);
});

test("a log that an editor saved with a mark and CRLF loads whole", async () => {
  const { entries, path, read } = await logOf(["one", "two"]);
  writeFileSync(path, `\uFEFF${readFileSync(path, "utf8").replaceAll("\n", "\r\n")}`);
  expect(await read()).toMatchObject({ header: { project: "/project" }, branch: entries, damagedLines: [] });
});

test("a log of a newer format is refused", async () => {
  const { path, read } = await logOf(["one"]);
  writeFileSync(path, readFileSync(path, "utf8").replace(/"version":\d+/, '"version":99'));
  await expect(read()).rejects.toThrow("newer Belay");
});

test("only one holder writes at a time", async () => {
  const { directory } = await logOf(["one"]);
  const [first, second] = [new ConversationLog(directory), new ConversationLog(directory)];
  expect([first.lock(), second.lock()]).toEqual([true, false]);
  await first.unlock();
  expect(second.lock()).toBe(true);
  await second.unlock();
});

test("records of any length come back whole from a long log, and damage keeps its line number", async () => {
  const { entries, path, read } = await logOf([1, 200_000, 3, 30_000, 50_000, 2].map((length) => "😀".repeat(length)));
  writeFileSync(path, '{"type":', { flag: "a" });
  expect(await read()).toMatchObject({ branch: entries, damagedLines: [8] });
});
