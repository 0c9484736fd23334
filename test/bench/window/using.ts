import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { expect } from "@playwright/test";
import { send } from "../../support/app.ts";
import { prose } from "./conversations.ts";

const TYPED = "the quick brown fox jumps over the lazy dog ".repeat(3);
const KEY_MS = 80;
/** Chromium reports an event only when it took this long. */
const SHORTEST_REPORTED_MS = 16;
/** A token is about four characters. */
const STREAM = { chunkSize: 20, chunkDelayMs: 10 };

/**
 * Returns a function that gives the longest gap in the main process's event loop since it was last called:
 * by the clock, and in CPU time, which other work on the machine does not stretch.
 */
export async function watchStalls(app): Promise<() => Promise<Record<string, number>>> {
  const longest = await app.evaluateHandle(() => {
    const read = () => {
      const { user, system } = process.threadCpuUsage();
      return { clock: performance.now(), cpu: (user + system) / 1000 };
    };
    const longest = { clock: 0, cpu: 0 };
    let last = read();
    setInterval(() => {
      const now = read();
      for (const kind in longest) longest[kind] = Math.max(longest[kind], now[kind] - last[kind]);
      last = now;
    }, 4);
    return longest;
  });
  return () =>
    longest.evaluate((longest) => {
      const figures = { "Longest stall (ms)": longest.clock, "In CPU time": longest.cpu };
      Object.assign(longest, { clock: 0, cpu: 0 });
      return figures;
    });
}

/** Milliseconds from a click in the sidebar until the frame that shows the conversation's last words is drawn. */
export async function open(page, conversation: { id: string; ending: string }): Promise<number> {
  await page.locator(`[data-stop="${conversation.id}"]`).waitFor({ timeout: 60_000 });
  return page.evaluate(async ({ id, ending }) => {
    const isShown = (row) =>
      row.textContent.includes(ending) &&
      row.checkVisibility({ visibilityProperty: true }) &&
      row.getBoundingClientRect().top < innerHeight;
    const startedAt = performance.now();
    document.querySelector<HTMLElement>(`[data-stop="${id}"]`).click();
    do await new Promise(requestAnimationFrame);
    while (![...document.querySelectorAll("[data-row]")].some(isShown));
    await new Promise((resolve) => setTimeout(resolve));
    return performance.now() - startedAt;
  }, conversation);
}

/** Types with real keys. Gives each one's time to the screen, which Chromium rounds to 8 ms. */
export async function type(page, display): Promise<number[]> {
  const composer = page.getByRole("textbox", { name: "Message" });
  await composer.focus();
  const watch = await page.evaluateHandle((durationThreshold) => {
    const times = [];
    const observer = new PerformanceObserver((list) => {
      for (const { name, duration } of list.getEntries()) if (name === "keydown") times.push(duration);
    });
    observer.observe({ type: "event", durationThreshold } as PerformanceObserverInit);
    return { times, observer };
  }, SHORTEST_REPORTED_MS);
  await display.xdotool("type", "--delay", String(2 * KEY_MS), TYPED);
  await expect(composer).toHaveValue(TYPED);
  await sleep(200);
  const slow = await watch.evaluate(({ times, observer }) => observer.disconnect() ?? times);
  await composer.clear();
  return [...slow, ...Array(Math.max(0, TYPED.length - slow.length)).fill(SHORTEST_REPORTED_MS)];
}

/** Does `work` while 500 tokens a second stream in and the terminal floods. */
export async function underLoad<Result>(page, model, work: () => Promise<Result>): Promise<Result> {
  model.push({ text: Array.from({ length: 400 }, (_, n) => prose(1e6 + n)).join(""), ...STREAM });
  await send(page, "Explain it all");
  await page.getByText("parse1000000.ts").waitFor();
  await page.keyboard.press("Control+`");
  const terminal = page.locator(".xterm").last();
  await expect(terminal).toContainText(/[$#] /);
  await page.keyboard.type("seq -f 'line %.0f of a flood that goes on and on' 1e12\n");
  await expect(terminal).toContainText(/line \d+ of/);

  const result = await work();

  const seen = await terminal.textContent();
  await sleep(200);
  assert.notEqual(await terminal.textContent(), seen, "The flood ended early");
  await terminal.click();
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Control+`");
  await page.getByRole("button", { name: "Stop", exact: true }).click();
  await page.getByText("Stopped", { exact: true }).waitFor();
  return result;
}
