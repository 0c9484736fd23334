import { unwatchFile, watchFile } from "node:fs";
import type { Handlers, MethodName } from "../protocol/methods/index.ts";
import type { settingsMethods } from "../protocol/methods/settings.ts";
import type { HostContext } from "./feature.ts";

const FROM_SETTINGS: MethodName[] = ["settings.problems", "providers.list", "conversations.defaults"];

export function createSettings({ settings, interactive, announce }: HostContext, onChange: () => void) {
  const changed = () => {
    for (const method of FROM_SETTINGS) announce({ type: "stale", method });
    onChange();
  };
  // Polling one file sees through links, and through editors that save by renaming.
  if (interactive) watchFile(settings.path, { interval: 1000, persistent: false }, changed);
  const methods: Handlers<keyof typeof settingsMethods> = {
    "settings.problems": ({ project }) => settings.problems(project),
  };
  return { methods, close: () => unwatchFile(settings.path, changed) };
}
