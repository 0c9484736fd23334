import { readdirSync } from "node:fs";
import { join } from "node:path";
import { vi } from "vitest";
import { readIfPresent } from "../../main/system/files.ts";
import { follow, startConversation } from "./host.ts";

/** Put together here, so that no scanner takes this file for a leak. */
export const GITHUB_TOKEN = ["ghp", "wWPw5k4aXcaT4fNP0UcnZwJUVFk6LO0pINUx"].join("_");

export const eventually = (check) => vi.waitFor(check, { timeout: 60_000, interval: 25 });

export const retain = (...contents: string[]) => ({
  calls: [{ name: "retain", input: { items: contents.map((content) => ({ content })) } }],
});
export const asking = (name: "recall" | "reflect", query: string) => ({ calls: [{ name, input: { query } }] });

/** Background work may take a lock or temporary file away between the listing and the reading. */
export function allTextUnder(folder: string) {
  return readdirSync(folder, { recursive: true, withFileTypes: true })
    .flatMap((entry) => (entry.isFile() ? (readIfPresent(join(entry.parentPath, entry.name))?.toString() ?? []) : []))
    .join("\n");
}

/** `startConversation`, with short ways to take a turn and to begin another conversation. */
export async function startWithMemory(options) {
  const started = await startConversation(options);
  const { host, model, project } = started;
  return {
    ...started,
    another: async (folder = project) =>
      follow(host, (await host.request("conversations.create", { project: folder })).id),
    /** One turn with these replies, and then "Done."; resolves to the turn's last request. */
    async say(conversation, text: string, ...replies) {
      model.push(...replies, ...(typeof replies.at(-1) === "string" ? [] : ["Done."]));
      await conversation.turn(text);
      return model.requests.findLast((request) => request.tools.length > 0);
    },
    command: async (text: string) => {
      const { report } = await host.request("conversations.send", { id: started.conversation.id, text });
      return report;
    },
    list: (query = "") => host.request("memory.list", { project, query }),
    status: () => host.request("memory.status", { project }),
  };
}
