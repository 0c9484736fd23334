import { app, BrowserWindow, dialog } from "electron";
import type { Host } from "../host/index.ts";
import { count } from "../protocol/text.ts";
import type { Activity } from "./activity.ts";

/** A quit that the system or a signal asks for is never questioned: nobody may be there to answer. */
export class Quitting {
  #begun = false;
  #asking = false;

  constructor(
    private readonly host: Host,
    private readonly activity: Activity,
    finish: () => Promise<void>,
  ) {
    app.on("before-quit", () => {
      this.#begun = true;
    });
    app.once("will-quit", (event) => {
      event.preventDefault();
      void finish().finally(() => app.exit());
    });
    // Electron listens for these too, until a library's own listener takes its place.
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => app.quit());
  }

  get begun(): boolean {
    return this.#begun;
  }

  /** Quits for the user, after a question if that would stop any work. */
  async request(): Promise<void> {
    if (this.#asking) return;
    this.#asking = true;
    try {
      const work = await this.#runningWork();
      if (!work || (await confirm(work))) app.quit();
    } finally {
      this.#asking = false;
    }
  }

  async #runningWork(): Promise<string> {
    const turns = this.activity.running.length;
    const jobs = (await this.host.request("jobs.list", {})).filter(({ running }) => running).length;
    return [turns > 0 && count(turns, "turn", "turns"), jobs > 0 && count(jobs, "background job", "background jobs")]
      .filter(Boolean)
      .join(" and ");
  }
}

async function confirm(work: string): Promise<boolean> {
  // A dialog without a window holds up the main process on macOS.
  const parent = BrowserWindow.getAllWindows().find((window) => window.isVisible());
  const { response } = await dialog.showMessageBox(parent as BrowserWindow, {
    type: "question",
    title: "Belay",
    message: `Quit and stop ${work}?`,
    detail: "Your conversations are saved, and you can take them up again later.",
    buttons: ["Quit", "Cancel"],
    defaultId: 1,
    cancelId: 1,
  });
  return response === 0;
}
