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

/** What a turn should say at its start: why tools that the user set up are not there. */
export function warningsOf({ servers, problems }: McpOverview): string[] {
  return [...problems, ...servers.flatMap((server) => troubleOf(server) ?? [])];
}

function troubleOf({ name, state, error, tools }: McpServerSummary): string | undefined {
  if (state === "needsSignIn") return `MCP server ${name} needs you to sign in, under MCP servers in Belay's settings.`;
  if (error) return `MCP server ${name} is not connected. ${error}`;
  const isAwaited = state === "starting" && tools.length === 0;
  return isAwaited ? `MCP server ${name} is still starting. Its tools will join a later turn.` : undefined;
}

/** What the window shows in places of its own, and a headless run has to be told. */
export function omissionsOf({ servers }: McpOverview): string[] {
  return servers.flatMap((server) => {
    const { name, state } = server;
    if (state === "untrusted")
      return `MCP server ${name} is off, as this folder is not trusted. Pass --trust to run it.`;
    return server.setAside.length > 0 ? `MCP server ${name}: set aside ${setAsideIn(server)}.` : [];
  });
}

function setAsideIn({ setAside }: McpServerSummary): string {
  return setAside.map(({ name, reason }) => `${name} (${reason})`).join(", ");
}

export function reportOf({ servers, problems }: McpOverview): string {
  const lines = servers.map((server) => {
    const { name, state, error, tools, setAside } = server;
    const offered = tools.length > 0 ? `, ${count(tools.length, "tool", "tools")}` : "";
    const remark = error ? `. ${code(error)}` : setAside.length > 0 ? `. Set aside: ${code(setAsideIn(server))}` : "";
    return `${code(name)}: ${MCP_STATES[state]}${offered}${remark}`;
  });
  return [...lines, ...problems.map(code)].map((line) => `- ${line}`).join("\n");
}

/** So that a server's words stay text within Markdown. */
function code(text: string): string {
  return `\`${text.replaceAll("`", "'").replace(/\s+/g, " ")}\``;
}
