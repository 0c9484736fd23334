import { expect, test } from "vitest";
import { checkKernel, openKernelsForTest } from "./kernel-checks.ts";

const DIALECT = {
  print: (text) => `print("${text}")`,
  printError: (text) => `import sys; print("${text}", file=sys.stderr)`,
  shell: (script) => `import os; os.system("sh ${script}")`,
  readStdin: "import sys; sys.stdin.read()",
  sleep: "import asyncio; await asyncio.sleep(120)",
  spin: "while True: pass",
  defineFail: 'def boom():\n    raise ValueError("boom")',
  crash: "import ctypes; ctypes.string_at(0)",
  record: '{"a": 1}',
};

/** The runner imports these, or the standard library does on its behalf, some only when a cell ends or fails. */
const STANDARD_NAMES = "json ast token signal selectors unicodedata email dataclasses difflib typing random".split(" ");

/** What the Python kernel must do, whichever version it runs on. */
export function checkPythonKernel(options = () => ({})) {
  checkKernel("py", DIALECT, options);

  function open(project = {}) {
    const { run } = openKernelsForTest({ ...project, ...options() });
    return async (code: string) => (await run("py", code)).text;
  }

  test("imports the project's modules, and is not broken by those with standard names", async () => {
    const traps = STANDARD_NAMES.map((name) => [`${name}.py`, "1/0"]);
    const files = { ...Object.fromEntries(traps), "own.py": "async def value(): return 5" };
    const text = open({ files, variables: { PYTHONPATH: "." } });
    expect(await text("'é' + missing")).toMatch(/NameError: name 'missing'/);
    expect(await text("whille True: pass")).toMatch(/SyntaxError: invalid syntax/);
    expect(await text("[list(range(30))] * 2")).toContain("29],\n [0");
    expect(await text("import own; display([await own.value()])")).toBe("[\n  5\n]");
  });

  test("copes with native output, exit, forks and a value too large to show", async () => {
    const text = open();
    expect(await text('import ctypes; print(1); ctypes.CDLL(None).printf(b"2\\n"); print(3)')).toBe("1\n2\n3");
    expect(await text("kept = 1; exit()")).toBe("(no output)");
    expect(await text("input()")).toContain("EOFError");
    await text("from multiprocessing import get_context\ndef square(n): return n * n");
    expect(await text('with get_context("fork").Pool(2) as pool: print(pool.map(square, [2, 3]))')).toBe("[4, 9]");
    expect(await text("import os\nif pid := os.fork(): os.waitpid(pid, 0)")).toBe("(no output)");
    expect(await text('"x" * 9_000_000')).toContain("more than 8 MiB was not shown");
    expect(await text("kept")).toBe("1");
  });
}
