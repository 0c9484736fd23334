import { existsSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { checkKernel, openKernelsForTest } from "../support/kernel-checks.ts";
import { checkPythonKernel } from "../support/python-checks.ts";
import { eventually, isAlive } from "../support/shell-checks.ts";

function cellsIn(language: string, options?) {
  const kernels = openKernelsForTest(options);
  return { ...kernels, text: async (code: string, extra?) => (await kernels.run(language, code, extra)).text };
}

describe("JavaScript", () => {
  checkKernel("js", {
    print: (text) => `console.log("${text}")`,
    printError: (text) => `console.error("${text}")`,
    shell: (script) => `require("child_process").spawnSync("sh", ["${script}"], { stdio: "inherit" })`,
    readStdin: 'require("fs").readFileSync(0, "utf8")',
    sleep: "await new Promise(() => {})",
    spin: "await new Promise((done) => setTimeout(done, 1)); while (true);",
    defineFail: 'function boom() {\n  throw new Error("boom")\n}',
    crash: 'process.kill(process.pid, "SIGKILL")',
    record: "{ a: 1 }",
  });

  test("declares anything again, at the top level and after await", async () => {
    const { text } = cellsIn("js");
    const cells = [
      [
        "const a = await Promise.resolve(1); let b; var c = 3; class D {}; [a, b, c, D.name]",
        "[ 1, undefined, 3, 'D' ]",
      ],
      [
        "let a = 2\nconst { b, c: [d = 4, ...e] } = { b: 3, c: [] }\nclass D { x = a }\n[a, b, d, e, new D().x]",
        "[ 2, 3, 4, [], 2 ]",
      ],
      ["twice(); function twice() { return 2 * one() }\nfunction one() { return 1 }", "(no output)"],
      ["const one = () => 5; twice() // the new one", "10"],
      ["const a = missing", "ReferenceError: missing is not defined\n    at <cell 5>:1"],
      ["a", "2"],
      [
        "for (var i = 0; i < 3; i++) { var j = i; let k = 1 }\nif (i) var m = 1; else m = 2\n;[i, j, m, typeof k]",
        "[ 3, 2, 1, 'undefined' ]",
      ],
      ["let sum = 0; for await (const n of [1, Promise.resolve(2), 9]) { if (n > 2) break; sum += n }; sum", "3"],
      ["const crypto = require('crypto'), process = 1, JSON = 2; typeof crypto.createHash", "'function'"],
      [
        "function own() { return process }; [own(), JSON, typeof globalThis.process, globalThis.j]",
        "[ 1, 2, 'object', 2 ]",
      ],
      ["import { nope } from 'node:fs'", expect.stringContaining("export named 'nope'")],
      ["{ a: 1 }", "{ a: 1 }"],
      ['"only a string"', "'only a string'"],
      ["await(await a)", "2"],
      ["export const z = (1, 2); (z)", "2"],
      ["throw 5", "Uncaught 5"],
    ];
    for (const [code, expected] of cells) expect(await text(code), code).toEqual(expected);
  });

  test("imports TypeScript that names its neighbours as .js", async () => {
    const files = { "a.ts": 'export { two } from "./b.js";', "b.ts": "export const two: number = 2;" };
    expect(await cellsIn("js", { files }).text('(await import("./a.ts")).two')).toBe("2");
  });

  test("resolves require and import from the project", async () => {
    const files = {
      "node_modules/old/index.js": "module.exports = 1",
      "node_modules/new/package.json": '{ "type": "module", "exports": { "import": "./main.js" } }',
      "node_modules/new/main.js": "export default 2; export const three = 3",
      "own.mjs": "export const four = 4",
      "five.json": "5",
    };
    const { text } = cellsIn("js", { files });
    await text(
      'import two, {\n three } from "new"\nimport * as own from "./own.mjs"\nimport five from "./five.json" with { type: "json" }',
    );
    expect(await text('[require("old"), two, three, own.four, five, (await import("new")).three]')).toBe(
      "[ 1, 2, 3, 4, 5, 3 ]",
    );
  });

  test("an interrupted cell does not go on, and a stray error ends nothing", async () => {
    const { text } = cellsIn("js");
    await text("let n = 0; const tick = () => new Promise((done) => setTimeout(done, 2))");
    await text("async function count() { for (;;) try { await tick(); n++ } catch {} }\nawait count()", {
      timeout: 0.1,
    });
    expect(await text("const before = n; for (let i = 0; i < 5; i++) await tick(); n - before")).toBe("0");
    await text("for (;;) { console.log(n); display({ n }) }", { timeout: 0.1 });
    expect(await text("for (;;) await 0", { timeout: 0.1 })).toContain("kept its");
    expect(await text('Promise.reject(new Error("stray")); console.log("on")')).toMatch(/^on\nError: stray/);
    expect(await text("n === before")).toBe("true");
  });

  test("hands over what was printed between cells", async () => {
    const { text, project } = cellsIn("js");
    await text('void setTimeout(() => { console.log("late"); require("fs").writeFileSync("said", "") }, 50)');
    await eventually(() => existsSync(join(project, "said"))).toBe(true);
    expect(await text("1")).toMatch(/^late\n.*1$/s);
  });
});

describe("Python", () => {
  checkPythonKernel();

  test("says that state is lost when a cell will not be interrupted", async () => {
    const { text } = cellsIn("py");
    await text("import signal, time; signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])");
    expect(await text("time.sleep(120)", { timeout: 0.1 })).toMatch(/Timed out.*had to be ended.*lost/);
    expect(await text("2")).toBe("2");
  });

  test.runIf(process.platform === "linux")(
    "an interrupt spares what earlier cells started; closing does not",
    async () => {
      const { text, reopen } = cellsIn("py");
      const pid = Number(
        await text('import subprocess, time; subprocess.Popen(["sleep", "120"], start_new_session=True).pid'),
      );
      await text("time.sleep(120)", { timeout: 0.1 });
      expect(isAlive(pid)).toBe(true);
      await reopen();
      expect(isAlive(pid)).toBe(false);
      expect(await text("1")).toMatch(/^1\n\[The Python kernel was closed since the last cell.*lost/);
    },
  );

  test("tells the model of a kernel that died or was restarted between cells", async () => {
    const { text, list, methods } = cellsIn("py");
    process.kill(Number(await text("import os; os.getpid()")), "SIGKILL");
    await eventually(() => list()[0].state).toBe("stopped");
    expect(await text("1")).toContain("ended since the last cell (signal SIGKILL)");
    await methods["kernels.restart"]({ id: list()[0].id });
    expect(await text("1")).toContain("restarted by the user");
    expect(await text("1")).toBe("1");
  });
});

describe("Ruby", () => {
  checkKernel("rb", {
    print: (text) => `puts "${text}"`,
    printError: (text) => `warn "${text}"`,
    shell: (script) => `system("sh", "${script}")`,
    readStdin: "$stdin.read",
    sleep: "sleep",
    spin: "loop {}",
    defineFail: 'def boom\n  raise "boom"\nend',
    crash: "exit!(3)",
    record: "{ a: 1 }",
  });

  test("loads the project's files, and survives exit, odd bytes and deep recursion", async () => {
    const files = { "json.rb": "raise 'no'", "lib/own.rb": "OWN = 1", "near.rb": "NEAR = 2" };
    const { text } = cellsIn("rb", { files, variables: { LANG: "C", RUBYLIB: "." } });
    expect(await text('require "own"; require_relative "near"; require "json"; [OWN, NEAR, "é"].to_json')).toBe(
      '"[1,2,\\"é\\"]"',
    );
    expect(await text("exit")).toBe("(no output)");
    expect(await text('raise "\\xff".b')).toContain("RuntimeError: \ufffd");
    expect((await text("def down = down; down")).split("\n").length).toBeLessThan(40);
    expect(
      await text(
        "def rows = display([[:a], [1]], :table); class Own; def go = display({ a: 1 }); end; rows; Own.new.go",
      ),
    ).toContain('"a": 1');
  });
});
