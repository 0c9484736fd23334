import { isDeepStrictEqual } from "node:util";
import { app, type BrowserWindow, nativeTheme } from "electron";
import type { Host } from "../host/index.ts";
import { onPlatform } from "../protocol/chords.ts";
import { messageOf } from "../protocol/errors.ts";
import type { Reach, ShellEvent } from "../protocol/methods/desktop.ts";
import type { Settings } from "../protocol/settings/index.ts";
import { actionRunner, type RunAction } from "./actions.ts";
import { Activity } from "./activity.ts";
import { connectPages } from "./ipc.ts";
import type { Launch } from "./launch.ts";
import type { Log } from "./log.ts";
import { installMenu } from "./menu.ts";
import { desktopHandlers } from "./methods.ts";
import { announceActivity, notify } from "./notifications.ts";
import { Quitting } from "./quitting.ts";
import { bindGlobally, holdsModifiersOf } from "./shortcut.ts";
import { hasTray, showTray } from "./tray.ts";
import { WindowState } from "./window-state.ts";
import { Windows } from "./windows.ts";

/** Ties the windows, tray, menus and shortcut to the host. Made once the app is ready. */
export class Desktop {
  readonly #windows: Windows;
  readonly #activity: Activity;
  readonly #quitting: Quitting;
  readonly #run: RunAction;
  #reach: Reach = { tray: false, shortcut: "none" };
  #updateTray: (() => void) | undefined;
  #saidItStays = false;

  constructor(
    private readonly host: Host,
    private settings: Settings,
    private readonly log: Log,
    home: string,
  ) {
    const state = new WindowState(home, log);
    this.#windows = new Windows(state, log)
      .on("mainOpened", (window) => this.#watchMain(window))
      .on("quickOpened", (window) => this.#watchQuick(window));
    this.#activity = new Activity(host);
    this.#quitting = new Quitting(host, this.#activity, async () => {
      await Promise.all([state.flush(), host.close().catch(log.fault)]);
      log.note("Quit");
      await log.flush();
    });
    this.#run = actionRunner(this.#windows, log, () => this.#quitting.request());
    // Before a window opens, so that it never shows the other theme.
    nativeTheme.themeSource = settings.appearance.theme;
    connectPages(host, (page) => desktopHandlers(page, this.#windows, this.#run), log);
    announceActivity(this.#activity, () => this.settings.desktop.notifications, this.#reveal);
  }

  /** The window comes first. The tray and the shortcut wait until its page has loaded. */
  async start(launch: Launch): Promise<void> {
    const opening = this.open(launch);
    installMenu(this.settings.keys, this.#run);
    const page = (this.#windows.main ?? this.#windows.quick)?.window.webContents;
    await new Promise<void>((resolve) => page?.once("did-stop-loading", () => resolve()).once("destroyed", resolve));
    await opening;
    if (this.#quitting.begun) return;
    const trayActions = {
      showQuick: () => this.#windows.showQuick(),
      showMain: () => this.#windows.showMain(),
      openFolders: (folders: string[]) => this.open({ folders }),
      reveal: this.#reveal,
      quit: () => this.#run("quit"),
    };
    this.#updateTray = showTray(this.host, this.#activity, trayActions, this.log);
    await this.host.subscribe("app", "", (update) => {
      const stale = "events" in update ? update.events.map(({ method }) => method) : [];
      if (stale.includes("projects.list")) this.#updateTray?.();
      if (stale.includes("settings.get")) void this.#followSettings();
    });
    await this.#followSettings();
  }

  async open({ folders = [], quick, quit }: Partial<Launch>): Promise<void> {
    if (quit) return app.quit();
    if (this.#quitting.begun) return;
    if (quick) this.#windows.showQuick();
    else this.#windows.showMain();
    for (const path of folders) {
      const event = await this.host.request("projects.open", { path }).then(
        (project): ShellEvent => ({ type: "show", place: { project: project.path } }),
        (error): ShellEvent => ({ type: "failure", message: messageOf(error) }),
      );
      (quick ? this.#windows.quick : this.#windows.main)?.tell(event);
    }
  }

  /** In the quick prompt if that has it, else in the main window. */
  readonly #reveal = async (id: string): Promise<void> => {
    if (this.#windows.quickHolds(id)) return this.#windows.showQuick();
    const project = (await this.host.request("conversations.list", {})).find((each) => each.id === id)?.project;
    this.#windows.showMain(project ? { type: "show", place: { project, conversationId: id } } : undefined);
  };

  async #followSettings(): Promise<void> {
    const { values } = await this.host.request("settings.get", {});
    if (!isDeepStrictEqual(values.keys, this.settings.keys)) installMenu(values.keys, this.#run);
    this.settings = values;
    await this.#checkReach();
  }

  async #checkReach(): Promise<void> {
    if (this.#quitting.begun) return;
    const shortcut = bindGlobally(this.settings.keys.quickPrompt, () => this.#run("quickPrompt"));
    this.#reach = { ...this.#reach, shortcut };
    const tray = await hasTray();
    this.#reach = { ...this.#reach, tray };
    this.#windows.setReach(this.#reach);
  }

  #watchMain(main: BrowserWindow): void {
    // The quick prompt is for when the user is in another app. Until they have been, it costs nothing.
    main.on("blur", () => this.#warmQuick());
    // It loads in about the time that fingers take from the shortcut's modifiers to its key.
    main.webContents.on("before-input-event", (_event, input) => {
      if (!this.#windows.quick && holdsModifiersOf(this.settings.keys.quickPrompt, input)) this.#warmQuick();
    });
    main.on("close", (event) => {
      if (this.#quitting.begun || this.#outlivesWindow()) return;
      event.preventDefault();
      void this.#quitting.request();
    });
    main.on("closed", () => {
      this.#warmQuick();
      void this.#sayItStays();
    });
  }

  #watchQuick(quick: BrowserWindow): void {
    quick.on("close", (event) => {
      if (this.#quitting.begun) return;
      event.preventDefault();
      quick.hide();
    });
    // With nothing left on screen and no way back, the app must not linger unseen.
    quick.on("hide", async () => {
      if (this.#quitting.begun || this.#windows.main || this.#outlivesWindow()) return;
      await this.#quitting.request();
      await this.open({});
    });
  }

  #isReachable(): boolean {
    return this.#reach.tray || this.#reach.shortcut === "working";
  }

  #outlivesWindow(): boolean {
    return process.platform === "darwin" || (this.settings.desktop.keepRunning && this.#isReachable());
  }

  #warmQuick(): void {
    if (!this.#quitting.begun && this.#isReachable()) this.#windows.warmQuick();
  }

  async #sayItStays(): Promise<void> {
    // A panel may have started after Belay did.
    await this.#checkReach();
    if (this.#quitting.begun || this.#reach.tray || this.#saidItStays) return;
    this.#saidItStays = true;
    const chord = onPlatform(this.settings.keys.quickPrompt, process.platform);
    const body = `No tray was found. Press ${chord} for the quick prompt, where you can also quit, or start Belay again.`;
    notify("stays", { title: "Belay is still running", body }, () => this.#windows.showMain());
  }
}
