import { createStore, savedValue } from "../ui/store.ts";
import { focusComposer } from "./navigation.ts";

export const sidebarOpen = savedValue("sidebar.open", true);
export const sidebarWidth = savedValue("sidebar.width", 248);
export const terminalOpen = savedValue("terminal.open", false);
export const terminalHeight = savedValue("terminal.height", 220);
export const changesOpen = savedValue("changes.open", false);
export const changesWidth = savedValue("changes.width", 540);
/** Set until the changes pane has taken the keyboard. */
export const changesFocus = createStore(false);

/** Narrower than this, a window has no room for the sidebar, the conversation and the changes. */
const THREE_PANES_PIXELS = 1100;
const sidebarGaveWay = savedValue("sidebar.gaveWay", false);

export function toggleSidebar(): void {
  sidebarOpen.set(!sidebarOpen.get());
}

export function toggleTerminal(): void {
  terminalOpen.set(!terminalOpen.get());
  if (!terminalOpen.get()) focusComposer();
}

export function toggleChanges(): void {
  const opens = !changesOpen.get();
  const crowds = opens && sidebarOpen.get() && window.innerWidth < THREE_PANES_PIXELS;
  if (crowds || sidebarGaveWay.get()) sidebarOpen.set(!crowds);
  sidebarGaveWay.set(crowds);
  changesFocus.set(opens);
  changesOpen.set(opens);
  if (!opens) focusComposer();
}
