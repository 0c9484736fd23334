import { savedValue } from "../ui/store.ts";
import { focusComposer } from "./navigation.ts";

export const sidebarOpen = savedValue("sidebar.open", true);
export const sidebarWidth = savedValue("sidebar.width", 248);
export const terminalOpen = savedValue("terminal.open", false);
export const terminalHeight = savedValue("terminal.height", 260);

export function toggleSidebar(): void {
  sidebarOpen.set(!sidebarOpen.get());
}

export function toggleTerminal(): void {
  terminalOpen.set(!terminalOpen.get());
  if (!terminalOpen.get()) focusComposer();
}
