import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { RING_SLOTS, SnapshotStore } from "../../main/editing/snapshots.ts";
import { TextFile } from "../../main/editing/text-file.ts";
import { fileTools, headerOf } from "../support/file-tools.ts";
import { tempFolder } from "../support/folders.ts";
import { startConversation } from "../support/host.ts";

const ANIMALS = "ant\nbee\ncat\ndog\n";
const tagOf = (header) => header.slice(-4, -1);

describe("old anchors", () => {
  test("follow the model's own edits", async () => {
    const tools = fileTools({ f: ANIMALS });
    const header = await tools.open("f");
    await tools.edit(header, "BOF:", "+x", "+y");
    expect(await tools.edit(header, "3:", "+cow")).toContain("carried forward");
    await expect(tools.edit(header, "3:", "+cod")).rejects.toThrow("stale");
    expect(tools.onDisk("f")).toBe("x\ny\nant\nbee\ncow\ndog\n");
  });

  test("merge with an outside change elsewhere", async () => {
    const tools = fileTools({ f: ANIMALS });
    const header = await tools.open("f");
    tools.save("f", `x\ny\n${ANIMALS}`);
    expect(await tools.edit(header, "3:", "+cow")).toContain("changed by someone else");
    expect(tools.onDisk("f")).toBe("x\ny\nant\nbee\ncow\ndog\n");
  });

  test.each([
    ["changed", "ant\nbee\ncub\ndog\n"],
    ["copied", ANIMALS + ANIMALS],
  ])("give way to fresh ones when their line was %s", async (_, saved) => {
    const tools = fileTools({ f: ANIMALS });
    const header = await tools.open("f");
    tools.save("f", saved);
    const refusal = await tools.edit(header, "3:", "+cow").catch(({ message }) => message);
    expect(refusal).toContain("is stale");
    expect(tools.onDisk("f")).toBe(saved);
    await tools.edit(headerOf(refusal), "3:", "+cow");
    expect(tools.onDisk("f")).toMatch(/^ant\nbee\ncow\n/);
  });
});

test("invented, missing and other files' tags each get their own message", async () => {
  const tools = fileTools({ a: "1\n", b: "1\n" });
  const tag = tagOf(await tools.open("a"));
  await expect(tools.edit(`[a#${tag === "000" ? "001" : "000"}]`, "1:-")).rejects.toThrow("never issued");
  await expect(tools.edit(`[b#${tag}]`, "1:-")).rejects.toThrow("belongs to another file");
  await expect(tools.edit("[a]", "1:-")).rejects.toThrow("need a tag");
  await tools.edit(`[./a#${tag.toLowerCase()}]`, "1:-");
  expect(tools.onDisk("a")).toBe("");
});

test("after a resume a tag means the same view, and is refused once the file has changed", async () => {
  const first = fileTools({ same: ANIMALS, changed: ANIMALS });
  const [same, changed] = [await first.open("same:1-3"), await first.open("changed")];
  first.save("changed", `x\n${ANIMALS}`);
  appendFileSync(join(first.home, "tags.jsonl"), '\n{"torn');
  const resumed = fileTools({}, { project: first.project, home: first.home });
  await expect(resumed.edit(same, "4:-")).rejects.toThrow("not shown");
  await resumed.edit(same, "3:-");
  await expect(resumed.edit(changed, "3:-")).rejects.toThrow("stale");
  expect(["same", "changed"].map(first.onDisk)).toEqual(["ant\nbee\ndog\n", `x\n${ANIMALS}`]);
});

describe("the ring", () => {
  const record = (store, path, text) => store.record(path, new TextFile(Buffer.from(text)), { shown: [], whole: [] });
  const fill = (store) => Array.from({ length: RING_SLOTS }, (_, index) => record(store, `/${index}`, "same").tag);

  test("uses every tag once, in an order of its own", () => {
    const tags = fill(new SnapshotStore());
    expect(new Set(tags).size).toBe(4096);
    expect(tags.every((tag) => /^[0-9A-F]{3}$/.test(tag))).toBe(true);
    expect(fill(new SnapshotStore())).not.toEqual(tags);
  });

  test("never gives an old header another view, across wraps and resumes", () => {
    const log = join(tempFolder(), "tags.jsonl");
    const issued = [];
    let store;
    for (let step = 0; step < 3 * RING_SLOTS; step++) {
      if (step % 5000 === 0) store = new SnapshotStore(log);
      const { path, tag, hash } = record(store, `/${step % 8}`, `version ${step}`);
      issued.push({ path, tag, hash });
    }
    const outcomes = issued.map(({ path, tag, hash }) => {
      try {
        return store.resolve(path, tag).hash === hash ? "same" : "other";
      } catch ({ message }) {
        return message.match(/expired/)?.[0];
      }
    });
    expect(new Set(outcomes)).toEqual(new Set(["same", "expired"]));
    expect(new Set(outcomes.slice(-1000))).toEqual(new Set(["same"]));
  });

  test("sends a file that has had every tag to the other tools", () => {
    const store = new SnapshotStore();
    for (let step = 0; step < RING_SLOTS; step++) record(store, "/f", `${step}`);
    expect(() => store.resolve("/f", record(store, "/f", "one more").tag)).toThrow("Use replace or write");
  });

  test("shares equal texts and drops the oldest past its budget, keeping their tags", () => {
    const store = new SnapshotStore(undefined, 2500);
    const [a, twin] = ["/a", "/twin"].map((path) => record(store, path, "a".repeat(1000)));
    record(store, "/b", "b".repeat(1000));
    expect(store.textOf(a)?.bytes).toHaveLength(1000);
    expect(store.textOf(a)).toBe(store.textOf(twin));
    record(store, "/c", "c".repeat(1000));
    expect(store.textOf(a)).toBeUndefined();
    expect(store.resolve("/a", a.tag).hash).toBe(a.hash);
  });
});

test("a patch with one bad block changes no file, however often it is sent", async () => {
  const tools = fileTools({ a: "1\n", b: "1\n2\n3\n" });
  const lines = [await tools.open("a"), "EOF:", "+x", await tools.open("b"), "90:", "+y"];
  for (const _ of [1, 2]) await expect(tools.edit(...lines)).rejects.toThrow('Patch line 5 ("90:"): b ends at line 3');
  expect(["a", "b"].map(tools.onDisk)).toEqual(["1\n", "1\n2\n3\n"]);
});

describe("while an approval is open", () => {
  async function propose(content, input) {
    const script = [
      { calls: [{ name: "read", input: { path: "f" } }] },
      ({ lastResult }) => ({ calls: [{ name: "edit", input: { input: `${headerOf(lastResult)}\n${input}` } }] }),
      "Done",
    ];
    const started = await startConversation({
      script,
      files: { f: content },
      settings: { tools: { approval: { edit: "prompt" } } },
    });
    await started.conversation.send("Go");
    await started.conversation.approval();
    return { ...started, onDisk: () => fileTools({}, { project: started.project }).onDisk("f") };
  }

  test("the user's change of the same line survives an approval", async () => {
    const { conversation, write, model, onDisk } = await propose("retries=2\n", "1:\n+retries=3");
    write("f", "retries=9\n");
    await conversation.answer();
    await conversation.ended();
    expect(onDisk()).toBe("retries=9\n");
    expect(model.requests.at(-1).lastResult).toMatch(/stale.*1:retries=9/s);
  });

  test("a change elsewhere needs a new preview", async () => {
    const { conversation, write, onDisk } = await propose(ANIMALS, "3:\n+cow");
    write("f", `x\n${ANIMALS}`);
    await conversation.answer();
    expect((await conversation.approval()).preview.files[0].hunks[0].lines[0]).toBe(" x");
    expect(onDisk()).toBe(`x\n${ANIMALS}`);
    await conversation.answer();
    await conversation.ended();
    expect(onDisk()).toBe("x\nant\nbee\ncow\ndog\n");
  });
});
