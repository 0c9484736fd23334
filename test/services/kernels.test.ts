import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, describe, expect, test } from "vitest";
import { checkKernel, openKernelsForTest } from "../support/kernel-checks.ts";
import { checkPythonKernel } from "../support/python-checks.ts";
import { fromCondaForge, fromPyPi } from "./setup.ts";

describe("Julia", () => {
  let options;
  beforeAll(async () => {
    options = { settings: { julia: { interpreter: join(await fromCondaForge("julia", "julia"), "bin", "julia") } } };
  });

  checkKernel(
    "jl",
    {
      print: (text) => `println("${text}")`,
      printError: (text) => `println(stderr, "${text}")`,
      shell: (script) => `run(\`sh ${script}\`)`,
      readStdin: "read(stdin, String)",
      sleep: "sleep(120)",
      spin: "while true; global waste = rand(100); end",
      defineFail: 'function boom()\n  error("boom")\nend',
      crash: "exit(3)",
      record: 'Dict("a" => 1)',
    },
    () => options,
  );

  test("behaves as its REPL does", async () => {
    const { run } = openKernelsForTest(options);
    const text = async (code: string, extra?) => (await run("jl", code, extra)).text;
    expect(await text("n = 0\nfor i in 1:3\n  n += i\nend\nn")).toBe("6");
    expect(await text('struct Own end\nBase.show(io::IO, ::Own) = print(io, "own")\nOwn()')).toBe("own");
    expect(await text('"Doc." f() = 1\n@enum Fruit apple\nusing Printf\n@sprintf("%d", f());')).toBe("(no output)");
    expect(await text('ccall(:puts, Cint, (Cstring,), "native"); 1')).toBe("native\n1");
    expect((await run("jl", 'using Markdown; md"# Hi"')).view.blocks).toMatchObject([{ type: "markdown" }]);
    expect((await text("down() = 1 + down(); down()")).slice(0, 2000)).toContain("StackOverflowError");
    expect(await text("n")).toBe("6");
  });

  test("either keeps its state after a loop that never yields, or says that it is lost", async () => {
    const { run } = openKernelsForTest(options);
    await run("jl", "n = 6; spin() = while true end");
    const { text } = await run("jl", "spin()", { timeout: 1 });
    expect(text).toMatch(/kept its|lost/);
    expect((await run("jl", "@isdefined n")).text).toBe(String(text.includes("kept its")));
  });
});

async function onPython(version: string) {
  const prefix = await fromCondaForge(`python-${version}`, `python=${version}`);
  return { settings: { python: { interpreter: join(prefix, "bin", "python") } } };
}

// The oldest that a project's own environment may have, and the newest.
describe.each(["3.8", "3.15"])("Python %s", (version) => {
  let options;
  beforeAll(async () => {
    options = await onPython(version);
  });

  checkPythonKernel(() => options);
});

test("a Python that is too old is refused, with the version that is needed", async () => {
  const { run } = openKernelsForTest(await onPython("3.7"));
  expect(await run("py", "1")).toMatchObject({
    status: "error",
    text: expect.stringContaining("3.8 or later, not 3.7"),
  });
});

describe("Python with matplotlib and pandas", () => {
  let environment;
  beforeAll(async () => {
    environment = await fromPyPi("plotting", "matplotlib", "pandas");
  });

  function open() {
    const kernels = openKernelsForTest();
    symlinkSync(environment, join(kernels.project, ".venv"));
    return (code: string) => kernels.run("py", code, { timeout: 300 });
  }

  test("shows each figure once, where the cell shows it or else at its end", async () => {
    const run = open();
    const shown = await run(
      'import matplotlib.pyplot as plt\nplt.plot([1, 2]); plt.show(); print("between"); plt.bar(["a"], [1]); None',
    );
    expect(shown.text).toMatch(/^\[\d+x\d+ image\]\nbetween\n\[\d+x\d+ image\]$/);
    expect(shown.images.map(({ mediaType }) => mediaType)).toEqual(["image/png", "image/png"]);
    expect((await run("1")).images).toEqual([]);
    expect((await run("figure, axes = plt.subplots(); figure")).images).toHaveLength(1);
    expect((await run('plt.switch_backend("svg"); plt.figure().show(); plt.show()')).images).toHaveLength(1);
    expect((await run("for _ in range(11): plt.figure(figsize=(1, 1))")).text).toContain("can show 10 images");
  });

  test("reports a figure that cannot be drawn once, with its cause", async () => {
    const run = open();
    const broken = await run('import matplotlib.pyplot as plt; plt.title(r"$\\nope$"); None');
    expect(broken).toMatchObject({ status: "error", text: expect.stringContaining("Unknown symbol") });
    expect(await run("1")).toMatchObject({ status: "ok", text: "1" });
  });

  test("shows a data frame as a table", async () => {
    const { view, text } = await open()('import pandas\npandas.DataFrame({"n": range(5000)})');
    expect(view.blocks).toMatchObject([{ type: "table", columns: ["", "n"], total: 5000 }]);
    expect(text).toContain("[The first 1000 of 5000 rows]");
  });
});
