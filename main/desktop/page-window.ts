import { BrowserWindow, type BrowserWindowConstructorOptions, dialog, nativeTheme } from "electron";
import { CHANNELS } from "../protocol/bridge.ts";
import type { ShellEvent } from "../protocol/methods/desktop.ts";
import { appFile } from "../system/app-files.ts";
import { offerContextMenu } from "./context-menu.ts";
import type { Log } from "./log.ts";
import { ORIGIN } from "./pages.ts";

export type PageName = "main" | "quick";

const CRASH_SPAN_MS = 30_000;
const MOST_CRASHES = 3;

/** A window with one of Belay's pages. The host holds all state, so a page that crashed comes back whole. */
export class PageWindow {
  readonly window: BrowserWindow;
  /** Events for a page that is still loading. Undefined once it listens. */
  #held: ShellEvent[] | undefined = [];
  #crashes: number[] = [];

  constructor(
    page: PageName,
    options: BrowserWindowConstructorOptions,
    private readonly log: Log,
  ) {
    this.window = new BrowserWindow({
      autoHideMenuBar: true,
      // The page's own `--surface`, so that nothing flashes before it paints.
      backgroundColor: nativeTheme.shouldUseDarkColors ? "#17181b" : "#ffffff",
      ...options,
      webPreferences: {
        preload: appFile("dist/preload/index.cjs"),
        sandbox: true,
        contextIsolation: true,
        nodeIntegration: false,
        spellcheck: false,
      },
    });
    offerContextMenu(this.window);
    this.window.webContents
      .on("dom-ready", () => this.#deliverHeld())
      .on("console-message", ({ level, message }) => {
        if (level === "error") log.write(`The ${page} page: ${message}`);
      })
      .on("render-process-gone", (_event, { reason }) => {
        log.write(`The ${page} page ended: ${reason}`);
        this.#held ??= [];
        if (reason !== "clean-exit") void this.#recover();
      });
    this.window.loadURL(`${ORIGIN}/index.html${page === "quick" ? "?quick" : ""}`).catch(log.fault);
  }

  tell(event: ShellEvent): void {
    if (this.#held) this.#held.push(event);
    else this.window.webContents.send(CHANNELS.shell, event);
  }

  bringForward(): void {
    if (this.window.isMinimized()) this.window.restore();
    this.window.show();
    this.window.focus();
  }

  #deliverHeld(): void {
    const held = this.#held ?? [];
    this.#held = undefined;
    for (const event of held) this.tell(event);
  }

  async #recover(): Promise<void> {
    const now = Date.now();
    this.#crashes = [...this.#crashes.filter((time) => now - time < CRASH_SPAN_MS), now];
    const tryAgain = this.#crashes.length <= MOST_CRASHES || (this.window.isVisible() && (await this.#askToReload()));
    // Not from within the event, where Chromium is still taking the old page down.
    await new Promise(setImmediate);
    if (this.window.isDestroyed()) return;
    if (tryAgain) this.window.reload();
    else this.window.destroy();
  }

  async #askToReload(): Promise<boolean> {
    const { response } = await dialog.showMessageBox(this.window, {
      type: "error",
      message: "Belay's window keeps crashing",
      detail: `Your conversations are saved. The cause may be in ${this.log.path}.`,
      buttons: ["Reload", "Close the window"],
      cancelId: 1,
    });
    return response === 0;
  }
}
