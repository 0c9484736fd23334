import { vi } from "vitest";
import { startConversation } from "./host.ts";
import { configure } from "./mcp.ts";

export const eventually = (check) => vi.waitUntil(check, { timeout: 40_000, interval: 20 });

/** A conversation whose user has these servers. Unless `interactive`, a turn waits for them to start. */
export async function startWithServers(servers: object, options = {}) {
  const started = await startConversation({ approvalMode: "auto", interactive: false, ...options });
  const { host, home, project } = started;
  configure(home, servers);
  const find = async (name: string) =>
    (await host.request("mcp.list", { project })).servers.find((each) => each.name === name);
  return {
    ...started,
    find,
    /** Resolves to the server's summary once it is in `state`. */
    reaches: (name: string, state: string) =>
      eventually(() => find(name).then((server) => server?.state === state && server)),
    notices: () => started.conversation.entries("notice").map(({ text }) => text),
    offered: (index = -1) => started.model.requests.at(index).tools.filter((name) => name.startsWith("mcp__")),
  };
}
