import * as fc from "fast-check";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { Tail } from "../../main/processes/terminals/tail.ts";
import { Terminals } from "../../main/processes/terminals/terminals.ts";

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

function setUp() {
  const terminals = new Terminals();
  const typed = [];
  const feed = terminals.openFeed({ write: (data) => typed.push(data) });
  const watch = () => {
    const events = [];
    return { events, ...terminals.get(feed.id).watch((event) => events.push(event)) };
  };
  return { terminals, feed, typed, watch };
}

test("a tail holds the last bytes, however they were cut", async () => {
  const property = fc.property(
    fc.array(fc.uint8Array({ maxLength: 40 })),
    fc.integer({ min: 1, max: 30 }),
    (chunks, size) => {
      const tail = new Tail(size);
      for (const chunk of chunks) tail.push(chunk);
      const whole = Buffer.concat(chunks);
      for (let offset = tail.start; offset <= tail.end; offset++)
        expect(tail.from(offset)).toEqual(whole.subarray(offset));
      expect(tail.allocatedBytes).toBeLessThanOrEqual(size);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test("a late viewer gets what came before, then the rest, with no character split", () => {
  const { feed, watch } = setUp();
  const bytes = Buffer.from("early 🧗 late");
  feed.push(bytes.subarray(0, 8));
  const { snapshot, events } = watch();
  feed.push(bytes.subarray(8));
  feed.end(3);
  expect(snapshot.screen).toBe("early ");
  expect(events).toEqual([
    { type: "data", data: "🧗 late" },
    { type: "exit", exitCode: 3 },
  ]);
  expect(watch().snapshot).toMatchObject({ screen: "early 🧗 late", exitCode: 3 });
});

test("a viewer that is behind is sent nothing, then skips to the latest whole lines", () => {
  const { terminals, feed, watch } = setUp();
  const { snapshot, events } = watch();
  const block = Buffer.from("a line of a flood\r\n".repeat(3000));
  for (let round = 0; round < 200; round++) {
    feed.push(block);
    vi.runOnlyPendingTimers();
  }
  feed.push(Buffer.from("the last"));
  expect(events.map((event) => event.type)).toEqual(["data", "data"]);

  terminals.get(feed.id).acknowledge(snapshot.viewer, 2 * block.length);
  vi.runOnlyPendingTimers();
  expect(events[2].screen).toMatch(/^(a line of a flood\r\n)+the last$/);
});

test("keys reach the command only while it runs", () => {
  const { terminals, feed, typed } = setUp();
  terminals.get(feed.id).write("yes\r");
  feed.end(0);
  terminals.get(feed.id).write("late\r");
  expect(typed).toEqual(["yes\r"]);
});

test("the oldest ended feeds are dropped, and running ones never", () => {
  const { terminals, feed: running } = setUp();
  const ids = Array.from({ length: 100 }, () => {
    const feed = terminals.openFeed({ write() {} });
    feed.push(Buffer.alloc(1_000_000));
    feed.end(0);
    return feed.id;
  });
  expect(ids.filter((id) => terminals.get(id))).toEqual(ids.slice(-32));
  expect(terminals.get(running.id)).toBeDefined();
});
