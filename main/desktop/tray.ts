import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Menu, nativeImage, Tray } from "electron";
import type { Host } from "../host/index.ts";
import type { Activity } from "./activity.ts";
import type { Log } from "./log.ts";
import { type TrayActions, type TrayContents, trayMenu } from "./tray-menu.ts";

const ON_MAC = process.platform === "darwin";
const ICONS = import.meta.glob<string>("../../resources/tray/*.png", {
  eager: true,
  query: "?inline",
  import: "default",
});
const TOOLTIPS = { idle: "Belay", working: "Belay is working", "needs-you": "Belay needs you" };

type State = keyof typeof TOOLTIPS;

/** Returns the function that brings its menu up to date. */
export function showTray(host: Host, activity: Activity, actions: TrayActions, log: Log): () => void {
  let state: State = "idle";
  let listed: string | undefined;
  let updating = Promise.resolve();
  const tray = new Tray(iconOf(state));
  tray.setToolTip(TOOLTIPS[state]);
  tray.on("drop-files", (_event, paths) => actions.openFolders(paths));
  // On macOS a click opens the menu.
  if (!ON_MAC) tray.on("click", () => actions.showQuick());

  function showState(): void {
    const next = activity.waitingCount > 0 ? "needs-you" : activity.running.length > 0 ? "working" : "idle";
    if (next === state) return;
    state = next;
    tray.setImage(iconOf(state));
    tray.setToolTip(TOOLTIPS[state]);
  }

  async function showMenu(): Promise<void> {
    const items = trayMenu(await contentsOf(host, activity), actions);
    // A new menu closes the one that the user has open.
    const next = JSON.stringify([items, activity.running.map(({ id }) => id)]);
    if (next !== listed && !tray.isDestroyed()) tray.setContextMenu(Menu.buildFromTemplate(items));
    listed = next;
  }

  function update(): void {
    if (tray.isDestroyed()) return;
    showState();
    updating = updating.then(showMenu).catch(log.fault);
  }

  activity.on("change", update);
  update();
  return update;
}

async function contentsOf(host: Host, { running }: Activity): Promise<TrayContents> {
  // Whatever cannot be read, the menu must still offer Quit. The window reports the cause.
  const projects = await host.request("projects.list", {}).catch(() => []);
  const conversations = running.length > 0 ? await host.request("conversations.list", {}).catch(() => []) : [];
  const titleOf = (id: string) => conversations.find((each) => each.id === id)?.title ?? "New conversation";
  return { projects, running: running.map((event) => ({ ...event, title: titleOf(event.id) })) };
}

/** The menu bar of macOS colours a template itself. Elsewhere one icon must stand out on light and dark panels. */
function iconOf(state: State) {
  const image = nativeImage.createEmpty();
  const dataURL = ICONS[`../../resources/tray/${state}${ON_MAC ? "-template" : ""}.png`];
  image.addRepresentation({ dataURL, scaleFactor: ON_MAC ? 2 : 1 });
  image.setTemplateImage(ON_MAC);
  return image;
}

/** Electron makes an icon whether or not anything shows it. On Linux, the session bus knows if a panel would. */
export async function hasTray(): Promise<boolean> {
  if (process.platform !== "linux") return true;
  const bus = ["--session", "--print-reply", "--dest=org.freedesktop.DBus", "/org/freedesktop/DBus"];
  const question = ["org.freedesktop.DBus.NameHasOwner", "string:org.kde.StatusNotifierWatcher"];
  return promisify(execFile)("dbus-send", [...bus, ...question], { timeout: 2000 }).then(
    ({ stdout }) => stdout.includes("boolean true"),
    () => false,
  );
}
