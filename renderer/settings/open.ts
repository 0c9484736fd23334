import { createStore } from "../ui/store.ts";
import type { TabId } from "./tabs.ts";

/** Null while the settings are closed. */
export const settingsTab = createStore<TabId | null>(null);

export function openSettings(tab?: TabId): void {
  settingsTab.set(tab ?? settingsTab.get() ?? "providers");
}
