import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import * as z from "zod";
import { JsonFile, ReplaceableJsonFile } from "../../main/storage/json-file.ts";
import { tempFolder } from "../support/folders.ts";

const pathHolding = (text: string) => join(tempFolder({ "a.json": text }), "a.json");

test.each([JsonFile, ReplaceableJsonFile])("%o never replaces what a newer Belay wrote", async (File) => {
  const newer = '{"version":2,"data":{"other":"shape"}}';
  const path = pathHolding(newer);
  await expect(new File(path, 1, z.number(), 0).update(() => 1)).rejects.toThrow("a newer Belay wrote it");
  expect(readFileSync(path, "utf8")).toBe(newer);
});

test("a damaged file is replaced only if it can be asked for again", async () => {
  const path = pathHolding("{");
  await expect(new JsonFile(path, 1, z.number(), 0).update(() => 1)).rejects.toThrow("not valid JSON");
  const file = new ReplaceableJsonFile(path, 1, z.number(), 0);
  await file.update((count) => count + 1);
  expect(file.read()).toBe(1);
});
