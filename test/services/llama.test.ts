import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { runCli, startCli } from "../support/cli.ts";
import { tempFolder } from "../support/folders.ts";
import { tempHome } from "../support/home.ts";
import { answered, connect, user } from "../support/model/client.ts";
import { APIS, startModel } from "../support/model/index.ts";
import { MODEL, startLlama } from "./llama-server.ts";

let llama: Awaited<ReturnType<typeof startLlama>>;
beforeAll(async () => {
  llama = await startLlama();
});
afterAll(() => llama?.stop());

/** A fresh project and data folder, with llama.cpp and a scripted model to choose from. */
async function setUpBelay(api: string, script = []) {
  const scripted = await startModel(script);
  onTestFinished(scripted.close);
  const providers = { ...scripted.config().providers, llama: { api, baseUrl: llama.url } };
  const cwd = tempFolder({ "a.txt": "One\n", "b.txt": "Two\n", "c.txt": "Three\n", "notes.txt": "Swordfish\n" });
  return { home: tempHome({ providers }), cwd };
}

describe.each(APIS)(`llama.cpp with ${MODEL} over %s`, (api) => {
  test("streams a reply and counts its tokens", async () => {
    const { send, deltas, provider } = await connect(api, llama.url);
    const reply = await send([user("What is the capital of France?")], { tools: [] });
    expect(reply).toMatchObject({ stop: "end", parts: [{ text: expect.stringContaining("Paris") }] });
    expect(deltas.length).toBeGreaterThan(2);
    expect(reply.usage?.output).toBeGreaterThan(2);
    expect(await provider.listModels(new AbortController().signal)).toHaveLength(1);
  });

  test("calls a tool and takes its result", async () => {
    const { send } = await connect(api, llama.url);
    // So small a model calls a tool only by copying examples.
    const examples = ["a.txt", "b.md", "c.js"].flatMap((path, index) => [
      user(`Read ${path}`),
      ...answered(
        [{ type: "toolCall", id: `call_${index}`, name: "read", arguments: JSON.stringify({ path }) }],
        "Empty",
      ),
      ...answered([{ type: "text", text: "I have read it." }]),
    ]);
    const history = [...examples, user("Read notes.txt")];
    const { parts } = await send(history);
    expect(parts).toMatchObject([{ type: "toolCall", name: "read" }]);
    expect(JSON.parse(parts[0].arguments)).toEqual({ path: "notes.txt" });
    expect((await send([...history, ...answered(parts, "Empty")])).parts).toMatchObject([{ type: "text" }]);
  });

  test("answers through belay run", async () => {
    const ended = await runCli(
      ["run", "What is the capital of France?", "--model", "llama/smol"],
      await setUpBelay(api),
    );
    expect(ended).toMatchObject({ status: 0, stdout: expect.stringContaining("Paris") });
  });

  test("reads a file through belay run, in a conversation that another model began", async () => {
    const examples = ["a.txt", "b.txt", "c.txt"];
    const place = await setUpBelay(
      api,
      examples.flatMap((path) => [{ calls: [{ name: "read", input: { path } }] }, "I have read it."]),
    );
    for (const [index, path] of examples.entries())
      await runCli(["run", `Read ${path}`, "--model", "test/scripted", ...(index > 0 ? ["--continue"] : [])], place);
    const { child, output, done } = startCli(
      ["run", "Read notes.txt", "--model", "llama/smol", "--continue", "--json"],
      place,
    );
    // Left alone, so small a model reads the same file for ever.
    await vi.waitUntil(() => /"type":"(result|end)"/.test(output.stdout), 600_000);
    child.kill("SIGINT");
    expect((await done).stdout).toContain("Swordfish");
  });

  test("reports an overflow", async () => {
    const { send } = await connect(api, llama.url);
    await expect(send([user("word ".repeat(9000))])).rejects.toMatchObject({ kind: "overflow" });
  });
});
