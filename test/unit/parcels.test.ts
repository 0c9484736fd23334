import { expect, test } from "vitest";
import { idleConversation } from "../../main/protocol/conversation.ts";
import { pack, unpackTo } from "../../main/protocol/parcels.ts";
import { said } from "../support/history.ts";

function carry(updates) {
  const parcels = updates.flatMap((update) => [...pack(update)]);
  const received = [];
  parcels.forEach(unpackTo((update) => received.push(update)));
  return { parcels, received };
}

test.each([0, 1, 3000])("a snapshot of %i entries arrives whole, in short parcels, before its events", (length) => {
  const entries = Array.from({ length }, (_, n) => ({ id: `e${n}`, ...said(`"],\0 \ud83d ${n}`.padEnd(1000)) }));
  const updates = [
    { sequence: 0, snapshot: idleConversation("c", "/project", entries) },
    { sequence: 1, events: [{ type: "replyDiscarded" }] },
  ];
  const { parcels, received } = carry(updates);
  expect(received).toEqual(updates);
  expect(Math.max(...parcels.map(({ length }) => length))).toBeLessThan(300_000);
});

test("a topic without a snapshot passes unchanged", () => {
  expect(carry([{ sequence: 0, snapshot: null }]).received).toEqual([{ sequence: 0, snapshot: null }]);
});
