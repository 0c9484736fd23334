import { EventEmitter } from "node:events";
import {
  type BrowserWindow,
  type BrowserWindowConstructorOptions,
  nativeImage,
  type Rectangle,
  screen,
} from "electron";
import icon from "../../resources/icons/sizes/128x128.png?inline";
import type { Reach, ShellEvent } from "../protocol/methods/desktop.ts";
import type { Log } from "./log.ts";
import { type PageName, PageWindow } from "./page-window.ts";
import type { WindowState } from "./window-state.ts";

const QUICK = { width: 700, height: 424, tallHeight: 680 };
const ON_MAC = process.platform === "darwin";

/** The main window and the quick prompt. Each is made when it is first wanted. */
export class Windows extends EventEmitter<{ mainOpened: [BrowserWindow]; quickOpened: [BrowserWindow] }> {
  #main: PageWindow | undefined;
  #quick: PageWindow | undefined;
  #reach: Reach | undefined;
  #inQuick: string | null = null;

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
    const { window } = quick;
    const { workArea } = screen.getDisplayNearestPoint(screen.getCursorScreenPoint());
    if (!window.isVisible())
      window.setBounds(quickBounds(workArea, window.webContents.getZoomFactor(), this.#inQuick !== null));
    quick.tell({ type: "summoned" });
    quick.bringForward();
  }

  quickHolds(conversationId: string): boolean {
    return this.quick !== undefined && this.#inQuick === conversationId;
  }

  fitQuick(conversationId: string | null): void {
    const window = this.quick?.window;
    this.#inQuick = conversationId;
    if (!window) return;
    const now = window.getBounds();
    const { workArea } = screen.getDisplayMatching(now);
    const { height } = quickBounds(workArea, window.webContents.getZoomFactor(), conversationId !== null);
    window.setBounds({ ...now, height, y: Math.min(now.y, workArea.y + workArea.height - height) });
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
      width: QUICK.width,
      height: QUICK.height,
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
    const { window } = this.#quick;
    const tellVisibility = () => this.quick?.tell({ type: "visibility", visible: window.isVisible() });
    window.on("show", tellVisibility).on("hide", tellVisibility).webContents.on("dom-ready", tellVisibility);
    this.emit("quickOpened", window);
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

/** The top edge stays put as the prompt grows, and the size follows the zoom. */
function quickBounds(area: Rectangle, zoom: number, tall: boolean): Rectangle {
  const width = Math.min(area.width, Math.round(QUICK.width * zoom));
  const tallHeight = Math.min(area.height, Math.round(QUICK.tallHeight * zoom));
  return {
    x: area.x + Math.round((area.width - width) / 2),
    y: area.y + Math.round((area.height - tallHeight) / 2),
    width,
    height: tall ? tallHeight : Math.min(tallHeight, Math.round(QUICK.height * zoom)),
  };
}
