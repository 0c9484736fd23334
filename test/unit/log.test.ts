import { readdirSync, readFileSync, statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { Log } from "../../main/desktop/log.ts";
import { tempFolder } from "../support/folders.ts";

const unchanged = async (text: string) => text;

test("the log keeps two private files of at most 1 MiB, with the newest entries", async () => {
  const log = new Log(tempFolder(), unchanged);
  for (let entry = 0; entry < 700; entry++) {
    log.write(`entry ${entry} ${"x".repeat(50_000)}`);
    await log.flush();
  }
  const folder = dirname(log.path);
  expect(readdirSync(folder)).toEqual(["belay.log", "belay.log.1"]);
  for (const { size, mode } of readdirSync(folder).map((name) => statSync(join(folder, name)))) {
    expect(size).toBeLessThanOrEqual(2 ** 20);
    expect(mode & 0o077).toBe(0);
  }
  expect(readFileSync(log.path, "utf8")).toContain("entry 699 ");
});

test("text cannot pass for an entry, and what could not be redacted is left out", async () => {
  const log = new Log(tempFolder(), (text) => (text === "a key" ? Promise.reject(new Error()) : unchanged(text)));
  log.write("a key");
  log.write("one\n2030-01-01T00:00:00.000Z Quit\u001b[2J");
  await log.flush();
  expect(readFileSync(log.path, "utf8")).toMatch(/^\S+ one\n {2}2030\S+ Quit\uFFFD\[2J\n$/);
});
