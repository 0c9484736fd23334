import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { betweenKeys, noteKey } from "../../renderer/host/between-keys.ts";

let done: number[];
const hand = (...jobs: number[]) => jobs.map((job) => betweenKeys(() => done.push(job)));

function press(key: string) {
  noteKey({ key });
  vi.advanceTimersByTime(20);
}

beforeEach(() => {
  done = [];
  vi.useFakeTimers();
  vi.stubGlobal("requestAnimationFrame", (paint) => setTimeout(paint, 16));
});

afterEach(() => {
  vi.runAllTimers();
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

test("while the user types, work waits for the next key's paint and keeps its order", () => {
  press("a");
  hand(1, 2);
  noteKey({ key: "b" });
  hand(3);
  expect(done).toEqual([]);
  vi.advanceTimersByTime(20);
  expect(done).toEqual([1, 2, 3]);
});

test.each([
  ["a pause", () => vi.runAllTimers()],
  ["Enter", () => noteKey({ key: "Enter" })],
  ["Escape", () => noteKey({ key: "Escape" })],
])("after %s nothing waits", (_, end) => {
  press("a");
  hand(1);
  end();
  hand(2);
  expect(done).toEqual([1, 2]);
});
