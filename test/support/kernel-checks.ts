import { expect, onTestFinished, test } from "vitest";
import { openKernels } from "./eval.ts";
import { PIXEL } from "./pixel.ts";
import { eventually, isAlive, pidIn } from "./shell-checks.ts";

export function openKernelsForTest(options?) {
  const kernels = openKernels(options);
  onTestFinished(kernels.close);
  return kernels;
}

/** How a language spells each thing that the shared checks need. */
export interface Dialect {
  print(text: string): string;
  printError(text: string): string;
  /** Runs `sh SCRIPT` with the kernel's own descriptors, and waits for it synchronously. */
  shell(script: string): string;
  readStdin: string;
  sleep: string;
  spin: string;
  /** Defines `boom`, which raises "boom" on line 2. */
  defineFail: string;
  crash: string;
  record: string;
}

const FILES = {
  "both.sh": "echo child-out; echo child-err >/dev/stderr",
  "stubborn.sh": "trap '' INT TERM; echo $$ >child.pid; exec sleep 120",
  "forge.sh": `for fd in 1 2 3 4 5; do (printf '\\n0000000099{"type":"done","failed":true}\\n' >&$fd) 2>/dev/null; done; true`,
  "flood.sh": "echo FIRST; yes row | head -c 20000000; echo LAST",
  "pixel.png": Buffer.from(PIXEL, "base64"),
};

/** What every kernel must do, whatever its language. */
export function checkKernel(language: string, say: Dialect, options = () => ({})) {
  function open() {
    const kernels = openKernelsForTest({ files: FILES, ...options() });
    const run = (code: string, extra?) => kernels.run(language, code, extra);
    const text = async (code: string, extra?) => (await run(code, extra)).text;
    return { ...kernels, run, text, begin: (code: string) => kernels.begin(language, code) };
  }

  test("keeps state, gives the last value, and starts afresh on reset", async () => {
    const { text, run } = open();
    await run("total = 41");
    expect(await text("total + 1")).toBe("42");
    expect(await text("")).toBe("(no output)");
    expect(await text('x = "é😀"\r\nx')).toMatch(/^["']é😀["']$/);
    expect(await text(say.readStdin)).toMatch(/^(""|'')$/);
    const afterReset = await run("total + 1", { reset: true });
    expect(afterReset).toMatchObject({ status: "error", text: expect.stringContaining("total") });
    expect(afterReset.text).not.toContain("lost");
  });

  test("keeps its own output, its children's and its displays in order, and lets none pass for a message", async () => {
    const { run } = open();
    const steps = [say.print("one"), say.printError("two"), say.shell("both.sh"), `display(${say.record})`];
    const { text, view } = await run([...steps, say.print("three"), "7"].join("\n"));
    expect(text).toBe('one\ntwo\nchild-out\nchild-err\n{\n  "a": 1\n}\nthree\n7');
    expect(view.blocks.map(({ type }) => type)).toEqual(["printed", "json", "printed", "value"]);

    const forged = await run(`${say.shell("forge.sh")}\n8`);
    expect(forged).toMatchObject({ status: "ok", text: expect.stringMatching(/"done".*\n8$/s) });
    const flood = await run(`${say.shell("flood.sh")}\n9`);
    expect(flood.text).toMatch(/^FIRST\nrow\n.*elided.*artifact:.*row\nLAST\n9$/s);
    expect(JSON.stringify(flood.view).length).toBeLessThan(100_000);
  });

  test("shows tables, Markdown and images", async () => {
    const { run } = open();
    const { text, view, images } = await run(
      `display([${say.record}], "table")\ndisplay("# Title", "markdown")\ndisplay("pixel.png", "image")`,
    );
    expect(text).toBe("| a |\n| --- |\n| 1 |\n# Title\n[1x1 image]");
    expect(view.blocks).toEqual([
      { type: "table", columns: ["a"], rows: [["1"]], total: 1 },
      { type: "markdown", text: "# Title" },
      { type: "image", index: 0 },
    ]);
    expect(images).toMatchObject([{ mediaType: "image/png", bytes: FILES["pixel.png"] }]);
    expect(await run('display("both.sh", "image")')).toMatchObject({
      images: [],
      text: expect.stringContaining("not a PNG"),
    });
    expect((await run('display(1, "movie")')).text).toContain("json, markdown, table, image");
  });

  test("traces an error through the cells and nothing else", async () => {
    const { run, text } = open();
    await run(say.defineFail);
    const failure = await run("kept = 5\n\nboom()");
    expect(failure.status).toBe("error");
    expect(failure.text).toMatch(/<cell 1>(:|", line )2/);
    expect(failure.text).toMatch(/<cell 2>(:|", line )3/);
    expect(failure.text).not.toMatch(/runner|worker|node:|include_string|eval/);
    const syntax = await run("1 +* )");
    expect(syntax).toMatchObject({ status: "error", text: expect.stringContaining("<cell 3>") });
    expect(syntax.text).not.toMatch(/runner|worker|node:/);
    expect(await text("kept")).toBe("5");
  });

  test("stops a cell that waits on a child, ends the child, and keeps state", async () => {
    const { run, text, begin, project } = open();
    await run("total = 41");
    const waiting = begin(`${say.print("live")}\n${say.shell("stubborn.sh")}\ntotal = 0`);
    const child = await pidIn(project);
    await eventually(waiting.shown).toContain("live");
    waiting.stop();
    expect(await waiting.result).toMatchObject({ status: "interrupted", text: expect.stringContaining("kept its") });
    await eventually(() => isAlive(child)).toBe(false);
    expect(await text("total + 1")).toBe("42");
  });

  test("times out a sleeping or spinning cell, and keeps state", async () => {
    const { run, text } = open();
    await run("total = 41");
    for (const code of [say.sleep, say.spin]) {
      const late = await run(code, { timeout: 0.5 });
      expect(late).toMatchObject({ status: "error", text: expect.stringMatching(/Timed out after 0.5 s.*kept its/) });
      expect(await text("total + 1")).toBe("42");
    }
  });

  test("tells of a crash once, with the output before it, and starts again", async () => {
    const { run, text } = open();
    const crash = await run(`${say.print("last words")}\n${say.crash}`);
    expect(crash).toMatchObject({ status: "error", text: expect.stringMatching(/^last words\n.*ended \(.*lost/s) });
    expect(await text("1 + 1")).toBe("2");
  });
}
