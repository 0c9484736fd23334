import { useLayoutEffect } from "react";
import type { Settings } from "../../main/protocol/settings/index.ts";
import { request } from "../host/client.ts";
import { useHostQuery } from "../host/queries.ts";
import { createStore } from "../ui/store.ts";
import { showError } from "../ui/toasts.tsx";
import { bindings } from "./chords.ts";

/** Changes once the page has taken the new look, for parts that cannot follow CSS by themselves. */
export const appearance = createStore<Settings["appearance"] | undefined>(undefined);

/** Keeps the window's look and keys as the settings have them. */
export function usePreferences(): void {
  const { appearance: wanted, keys } = useHostQuery("settings.get", {}).data?.values ?? {};

  useLayoutEffect(() => keys && bindings.set(keys), [keys]);
  useLayoutEffect(() => {
    if (!wanted) return;
    const { theme, fontSize } = wanted;
    document.documentElement.style.colorScheme = theme === "system" ? "" : theme;
    document.documentElement.style.setProperty("--size-ui", `${fontSize}px`);
    appearance.set(wanted);
    request("desktop.setTheme", { theme }).catch(showError);
  }, [wanted]);
}
