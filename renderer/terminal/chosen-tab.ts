import { terminalOpen } from "../app/layout.ts";
import { createStore } from "../ui/store.ts";

/** The terminal id of the tab that the user last asked for. */
export const chosenTab = createStore<string | undefined>(undefined);

export function showTab(id: string): void {
  chosenTab.set(id);
  terminalOpen.set(true);
}
