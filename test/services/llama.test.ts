import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { answered, connect, user } from "../support/model/client.ts";
import { APIS } from "../support/model/index.ts";
import { MODEL, startLlama } from "./llama-server.ts";

let llama: Awaited<ReturnType<typeof startLlama>>;
beforeAll(async () => {
  llama = await startLlama();
});
afterAll(() => llama?.stop());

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

  test("reports an overflow", async () => {
    const { send } = await connect(api, llama.url);
    await expect(send([user("word ".repeat(9000))])).rejects.toMatchObject({ kind: "overflow" });
  });
});
