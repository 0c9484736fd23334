import { unwatchFile, watchFile } from "node:fs";
import { join } from "node:path";
import type { Handlers } from "../protocol/methods/index.ts";
import type { trustMethods } from "../protocol/methods/projects.ts";
import type { SlashCommand } from "./commands.ts";
import type { HostContext } from "./feature.ts";

export function createTrust({ trust, interactive, announce }: HostContext) {
  const watched = new Map<string, () => void>();
  trust.onChange(() => announce({ type: "stale", method: "trust.status" }));

  /** Servers start without a call to approve, so a change to them cannot wait for the next turn. */
  function watchServers(project: string): void {
    const path = join(project, ".mcp.json");
    if (!interactive || watched.has(path)) return;
    const changed = () => trust.changed(project);
    watched.set(path, changed);
    watchFile(path, { interval: 2000, persistent: false }, changed);
  }

  const methods: Handlers<keyof typeof trustMethods> = {
    "trust.status"({ project }) {
      watchServers(project);
      return trust.status(project);
    },
    "trust.answer": ({ project, fingerprint, trusted }) => trust.answer(project, fingerprint, trusted),
  };

  const command: SlashCommand = {
    name: "trust",
    description: "Let this folder run the programs that it configures",
    argumentHint: "[off]",
    async run(argument, { project }) {
      if (!["", "off"].includes(argument)) return { show: "Write `/trust` or `/trust off`." };
      await trust.answer(project, trust.status(project).fingerprint, argument === "");
      return { show: argument === "" ? "This folder is trusted now." : "This folder is not trusted now." };
    },
  };

  return {
    methods,
    commands: () => [command],
    close() {
      for (const [path, changed] of watched) unwatchFile(path, changed);
    },
  };
}
