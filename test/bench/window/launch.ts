import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium, expect } from "@playwright/test";
import type { App } from "./apps.ts";
import { cpuPercent, mebibytes } from "./processes.ts";

/** Longer than any launch, so that the debugger attaches to one that is over and slows none. */
const UNDISTURBED_MS = 2000;
const SETTLE_MS = 6000;
const IDLE_MS = 6000;

function start({ executablePath, args }: App, env, flags: string[] = []) {
  // Chromium's sandbox refuses root.
  const child = spawn(executablePath, [...args, "--no-sandbox", ...flags], {
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  const exited = once(child, "exit");
  let errors = "";
  child.stderr.on("data", (chunk) => {
    errors += chunk;
  });
  return { pid: child.pid, errors: () => errors, quit: () => child.kill() && exited };
}

/** Runs in the page. */
function composerShownAt() {
  const [focused] = performance.getEntriesByName("composer");
  const [painted] = performance.getEntriesByName("first-contentful-paint");
  return focused && painted && performance.timeOrigin + Math.max(focused.startTime, painted.startTime);
}

/** Milliseconds from the start of the process until its page has been painted and its text box has the keyboard. */
export async function timeLaunch(app: App, env, display): Promise<number> {
  const startedAt = Date.now();
  const running = start(app, env, ["--remote-debugging-port=0"]);
  try {
    await sleep(UNDISTURBED_MS);
    await expect.poll(running.errors, { timeout: 30_000 }).toMatch(/ws:\S+\n/);
    const browser = await chromium.connectOverCDP(/ws:\S+/.exec(running.errors())[0]);
    const [context] = browser.contexts();
    const page = context.pages()[0] ?? (await context.waitForEvent("page"));
    const shownAt = await (await page.waitForFunction(composerShownAt)).jsonValue();
    await display.xdotool("key", "x");
    await expect(page.locator("textarea")).toHaveValue("x");
    await page.locator("textarea").clear();
    await browser.close();
    assert(shownAt > startedAt);
    return shownAt - startedAt;
  } finally {
    await running.quit();
  }
}

export async function measureIdle(app: App, env) {
  const { pid, quit } = start(app, env);
  try {
    await sleep(SETTLE_MS);
    return { cpu: await cpuPercent(pid, IDLE_MS), memory: mebibytes(pid) };
  } finally {
    await quit();
  }
}
