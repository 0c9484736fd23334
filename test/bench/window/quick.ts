import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { onWindow, pageOf } from "../../support/desktop.ts";

/** The modifiers go down a tenth of a second ahead, as under fingers. The time is printed just before the key. */
const PRESS = "keydown ctrl+shift sleep 0.1 exec --sync --args 2 date +%s%3N key --delay 0 space keyup ctrl+shift";

/** Milliseconds from the shortcut's key to the first frame in which the quick prompt's box has the keyboard. */
export async function summon(app, display): Promise<number> {
  await app.evaluate(({ app }) => {
    const MAIN_WINDOW_ID = 1;
    const READY = `new Promise(function poll(done) {
      requestAnimationFrame(() => document.activeElement.matches("textarea") ? done(Date.now()) : poll(done));
    })`;
    // Under Playwright a page always believes that it has the focus, so the app is asked.
    app.removeAllListeners("browser-window-focus");
    globalThis.ready = new Promise((resolve, reject) => {
      app.on("browser-window-focus", (_event, window) => {
        if (window.id !== MAIN_WINDOW_ID) resolve(window.webContents.executeJavaScript(READY));
      });
      setTimeout(reject, 20_000, new Error("The quick prompt never got the focus"));
    });
  });
  const pressed = Number(await display.xdotool(...PRESS.split(" ")));
  const delay = (await app.evaluate(() => globalThis.ready)) - pressed;
  assert(delay > 0);
  await onWindow(app, await pageOf(app, "quick"), "hide");
  await sleep(400);
  return delay;
}
