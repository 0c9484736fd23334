import { MCP_STATES, type McpOverview, type McpServerSummary } from "../protocol/methods/mcp.ts";
import { count } from "../protocol/text.ts";
import type { Target } from "./config.ts";
import { type Offer, offersOf } from "./offers.ts";
import type { ProjectServers } from "./project.ts";

export async function overviewOf({ entries, problems }: ProjectServers): Promise<McpOverview> {
  const offers = offersOf(entries.map(({ server }) => server));
  const servers = offers.map((offer, index) => summaryOf(offer, entries[index]?.source ?? "user"));
  return { servers: await Promise.all(servers), problems };
}

async function summaryOf(offer: Offer, source: McpServerSummary["source"]): Promise<McpServerSummary> {
  const { server, tools, resourceTool, prompts, setAside } = offer;
  return {
    name: server.config.name,
    source,
    target: server.secrets.hide(lineOf(server.config.target)),
    state: server.state,
    error: server.error,
    tools: [
      ...tools.map(({ name, tool }) => ({ name, description: tool.description })),
      ...(resourceTool ? [{ name: resourceTool, description: "Lists and reads the server's resources." }] : []),
    ],
    setAside,
    prompts: prompts.map(({ name }) => name),
    signedIn: await server.isSignedIn(),
  };
}

function lineOf(target: Target): string {
  return target.kind === "stdio" ? [target.command, ...target.args].join(" ") : target.url;
}

/** What the user should know of at the start of a turn: why a tool that they set up is not there. */
export function warningsOf({ servers, problems }: McpOverview): string[] {
  const untrusted = servers.filter(({ state }) => state === "untrusted").map(({ name }) => name);
  const remedy = "Trust it with /trust, or for one run with --trust.";
  return [
    ...problems,
    ...(untrusted.length > 0
      ? [`This folder is not trusted, so its MCP servers (${untrusted.join(", ")}) are off. ${remedy}`]
      : []),
    ...servers.flatMap(({ name, state, error, tools, setAside }) => {
      const left = setAside.map((tool) => `${tool.name} (${tool.reason})`);
      if (error) return `MCP server ${name} is not connected. ${error}`;
      if (state === "starting" && tools.length === 0)
        return `MCP server ${name} is still starting. Its tools will join a later turn.`;
      return left.length > 0 ? `MCP server ${name}: set aside ${left.join(", ")}.` : [];
    }),
  ];
}

export function reportOf({ servers, problems }: McpOverview): string {
  const lines = servers.map(({ name, state, error, tools }) => {
    const offered = tools.length > 0 ? `, ${count(tools.length, "tool", "tools")}` : "";
    return `${code(name)}: ${MCP_STATES[state]}${offered}${error ? `. ${code(error)}` : ""}`;
  });
  return [...lines, ...problems.map(code)].map((line) => `- ${line}`).join("\n");
}

/** So that a server's words stay text within Markdown. */
function code(text: string): string {
  return `\`${text.replaceAll("`", "'").replace(/\s+/g, " ")}\``;
}
