import { expect, test } from "vitest";
import { historyOf, withLiveRows } from "../../renderer/conversation/rows.ts";

const placed = (...entries) => entries.map((entry, index) => ({ id: `e${index}`, parentId: null, at: 0, ...entry }));
const reply = (...parts) => ({ type: "assistant", model: "a/b", stop: "end", parts });
const user = { type: "user", content: [{ type: "text", text: "Hi" }] };
const call = { type: "toolCall", id: "call_0", name: "read", arguments: "{}" };

test("a part keeps its key when its reply is stored, whatever was logged meanwhile", () => {
  const streaming = withLiveRows(historyOf(placed(user)), [
    { index: 1, type: "text", text: "Looking" },
    { index: 2, type: "toolCall", text: "{", name: "read" },
  ]);
  const stored = historyOf(
    placed(user, { type: "choices" }, reply({ type: "reasoning", text: "" }, { type: "text", text: "Looking." }, call)),
  );
  expect(withLiveRows(stored, []).map((row) => row.key)).toEqual(streaming.map((row) => row.key));
});

test("calls that share an id each get their own result", () => {
  const result = (status) => ({ type: "result", callId: "call_0", status, content: [] });
  const { rows } = historyOf(placed(reply(call), result("denied"), reply(call), result("ok"), reply(call)));
  expect(rows.map((row) => row.result?.status)).toEqual(["denied", "ok", undefined]);
  expect(new Set(rows.map((row) => row.key)).size).toBe(3);
});
