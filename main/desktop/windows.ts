import { EventEmitter } from "node:events";
import { type BrowserWindow, type BrowserWindowConstructorOptions, nativeImage, screen } from "electron";
import icon from "../../resources/icons/sizes/128x128.png?inline";
import type { Reach, ShellEvent } from "../protocol/methods/desktop.ts";
import type { Log } from "./log.ts";
import { type PageName, PageWindow } from "./page-window.ts";
import type { WindowState } from "./window-state.ts";

const QUICK_SIZE = { width: 700, height: 480 };
const ON_MAC = process.platform === "darwin";

/** The main window and the quick prompt. Each is made when it is first wanted. */
export class Windows extends EventEmitter<{ mainOpened: [BrowserWindow] }> {
  #main: PageWindow | undefined;
  #quick: PageWindow | undefined;
  #reach: Reach | undefined;

  constructor(
    private readonly state: WindowState,
    private readonly log: Log,
  ) {
    super();
  }

  get main(): PageWindow | undefined {
    return this.#main?.window.isDestroyed() ? undefined : this.#main;
  }

  get quick(): PageWindow | undefined {
    return this.#quick?.window.isDestroyed() ? undefined : this.#quick;
  }

  showMain(event?: ShellEvent): void {
    this.main?.bringForward();
    const main = this.main ?? this.#openMain();
    if (event) main.tell(event);
  }

  showQuick(): void {
    const quick = this.warmQuick();
    if (!quick.window.isVisible()) placeNearPointer(quick.window);
    quick.tell({ type: "summoned" });
    quick.bringForward();
  }

  hideQuick(): void {
    this.quick?.window.hide();
  }

  toggleQuick(): void {
    if (this.quick?.window.isVisible() && this.quick.window.isFocused()) this.hideQuick();
    else this.showQuick();
  }

  /** Loads the quick prompt out of sight. */
  warmQuick(): PageWindow {
    return this.quick ?? this.#openQuick();
  }

  setReach(reach: Reach): void {
    this.#reach = reach;
    for (const page of [this.main, this.quick]) page?.tell({ type: "reach", reach });
  }

  #openMain(): PageWindow {
    this.#main = this.#open("main", { title: "Belay", minWidth: 720, minHeight: 480, ...this.state.bounds });
    this.state.follow(this.#main.window);
    this.emit("mainOpened", this.#main.window);
    return this.#main;
  }

  #openQuick(): PageWindow {
    this.#quick = this.#open("quick", {
      ...QUICK_SIZE,
      minWidth: 480,
      minHeight: 320,
      show: false,
      frame: false,
      alwaysOnTop: true,
      skipTaskbar: true,
      maximizable: false,
      fullscreenable: false,
      // A panel takes the keyboard without raising the app's other windows, and floats over full-screen apps.
      ...(ON_MAC && { type: "panel" }),
    });
    return this.#quick;
  }

  #open(name: PageName, options: BrowserWindowConstructorOptions): PageWindow {
    // Elsewhere the icon is the executable's.
    const own = process.platform === "linux" && { icon: nativeImage.createFromDataURL(icon) };
    const page = new PageWindow(name, { ...options, ...own }, this.log);
    page.window.webContents.on("dom-ready", () => this.#reach && page.tell({ type: "reach", reach: this.#reach }));
    return page;
  }
}

function placeNearPointer(window: BrowserWindow): void {
  const area = screen.getDisplayNearestPoint(screen.getCursorScreenPoint()).workArea;
  const { width, height } = window.getBounds();
  const free = { across: Math.max(0, area.width - width), down: Math.max(0, area.height - height) };
  window.setPosition(Math.round(area.x + free.across / 2), Math.round(area.y + free.down / 3));
}
