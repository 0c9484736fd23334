import { hashOf } from "../system/hash.ts";
import type { Catalog, ServerPrompt, ServerTool } from "./catalog.ts";
import type { Server } from "./server.ts";

const MAX_NAME = 64;
/** OpenAI takes 128 tools in all, and Belay has its own. */
const MAX_TOOLS = 100;

/** What one server gives the model and the user, under Belay's names. */
export interface Offer {
  server: Server;
  tools: { name: string; tool: ServerTool }[];
  /** The name of the tool that reads its resources. */
  resourceTool?: string;
  prompts: { name: string; prompt: ServerPrompt }[];
  setAside: Catalog["setAside"];
}

/** An earlier server has the first claim to a name, and to room among the tools. */
export function offersOf(servers: readonly Server[]): Offer[] {
  const toolNames = new Set<string>();
  const commandNames = new Set<string>();
  return servers.map((server) => {
    const { catalog, config } = server;
    const isWanted = ({ name }: { name: string }) => !config.disabledTools.includes(name);
    const offer: Offer = { server, tools: [], prompts: [], setAside: catalog?.setAside.filter(isWanted) ?? [] };
    for (const tool of catalog?.tools.filter(isWanted) ?? []) {
      const reason = `only ${MAX_TOOLS} MCP tools fit; choose with disabledTools`;
      if (toolNames.size < MAX_TOOLS) offer.tools.push({ name: claimName(toolNames, config.name, tool.name), tool });
      else offer.setAside.push({ name: tool.name, reason });
    }
    if (catalog?.hasResources && isWanted({ name: "resources" }) && toolNames.size < MAX_TOOLS) {
      offer.resourceTool = claimName(toolNames, config.name, "resources");
    }
    for (const prompt of catalog?.prompts ?? []) {
      offer.prompts.push({ name: claimName(commandNames, config.name, prompt.name), prompt });
    }
    return offer;
  });
}

/** The policy keys that are meant for a connected server but name none of its tools, and so would deny nothing. */
export function misspeltKeys(offers: readonly Offer[], keys: readonly string[]): string[] {
  const plain = (name: string) => name.toLowerCase().replace(/[^a-z\d]/g, "_");
  return keys.filter((key) => {
    const meant = offers.filter(({ server }) => plain(key).startsWith(plain(`mcp__${server.config.name}_`)));
    return meant.length > 0 && meant.every((offer) => offer.server.catalog && !namesIn(offer).includes(key));
  });
}

function namesIn({ server: { config }, tools, resourceTool, setAside }: Offer): (string | undefined)[] {
  const leftOut = [...config.disabledTools, ...setAside.map(({ name }) => name)];
  return [
    ...tools.map(({ name }) => name),
    resourceTool,
    ...leftOut.map((name) => claimName(new Set(), config.name, name)),
  ];
}

/** `mcp__server_tool` in the characters that providers allow. One that is too long or taken ends in a hash. */
export function claimName(taken: Set<string>, server: string, item: string): string {
  const plain = `mcp__${server}_${item}`.replace(/[^\w-]/g, "_");
  let name = plain;
  for (let round = 0; name.length > MAX_NAME || taken.has(name); round++) {
    name = `${plain.slice(0, MAX_NAME - 9)}_${hashOf(JSON.stringify([server, item, round]), 8)}`;
  }
  taken.add(name);
  return name;
}
