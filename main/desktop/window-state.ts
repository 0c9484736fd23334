import { join } from "node:path";
import { type BrowserWindow, type Rectangle, screen } from "electron";
import * as z from "zod";
import { JsonFile } from "../storage/json-file.ts";
import type { Log } from "./log.ts";

const SAVE_DELAY_MS = 500;
/** So much of the title bar must be on a display for the user to take hold of it. */
const GRIP = 48;

const saved = z.object({
  bounds: z.object({ x: z.int(), y: z.int(), width: z.int().positive(), height: z.int().positive() }),
  maximized: z.boolean(),
  fullscreen: z.boolean(),
});
type Saved = z.infer<typeof saved>;

/** Where the main window was. Chromium remembers the zoom by itself. */
export class WindowState {
  readonly #file: JsonFile<Saved | null>;
  #latest: Saved | null = null;
  #timer: NodeJS.Timeout | undefined;
  #saving = Promise.resolve();

  constructor(
    home: string,
    private readonly log: Log,
  ) {
    this.#file = new JsonFile(join(home, "window.json"), 1, saved.nullable(), null);
    try {
      this.#latest = this.#file.read();
    } catch (error) {
      log.fault(error);
    }
  }

  /** A place on a display that has gone is forgotten, and the size is cut to fit. */
  get bounds(): Partial<Rectangle> {
    const bounds = this.#latest?.bounds;
    if (!bounds) return { width: 1280, height: 840 };
    const area = screen.getDisplayMatching(bounds).workArea;
    const size = { width: Math.min(bounds.width, area.width), height: Math.min(bounds.height, area.height) };
    return canBeGripped({ ...bounds, ...size }, area) ? { ...bounds, ...size } : size;
  }

  follow(window: BrowserWindow): void {
    if (this.#latest?.maximized) window.maximize();
    if (this.#latest?.fullscreen) window.setFullScreen(true);
    const note = () => {
      if (window.isMinimized()) return;
      this.#latest = {
        bounds: window.getNormalBounds(),
        maximized: window.isMaximized(),
        fullscreen: window.isFullScreen(),
      };
      this.#timer ??= setTimeout(() => this.flush(), SAVE_DELAY_MS);
    };
    window.on("resize", note).on("move", note).on("close", note);
  }

  flush(): Promise<void> {
    if (!this.#timer) return this.#saving;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#saving = this.#saving.then(() => this.#file.update(() => this.#latest)).catch(this.log.fault);
    return this.#saving;
  }
}

function canBeGripped({ x, y, width }: Rectangle, area: Rectangle): boolean {
  const overlap = Math.min(x + width, area.x + area.width) - Math.max(x, area.x);
  return overlap >= GRIP && y > area.y - GRIP && y <= area.y + area.height - GRIP;
}
