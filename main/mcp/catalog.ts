import type { Client, RequestOptions } from "@modelcontextprotocol/client";
import * as z from "zod";
import { messageOf } from "../protocol/errors.ts";
import type { ServerLog } from "./log.ts";
import { adaptSchema } from "./schema.ts";
import type { Secrets } from "./secrets.ts";

const MAX_PAGES = 100;
const MAX_DESCRIPTION = 4000;

const prose = z.string().catch("");
const listedTool = z.object({
  name: z.string().min(1),
  description: prose,
  inputSchema: z.unknown().optional(),
  execution: z.object({ taskSupport: z.string() }).optional().catch(undefined),
});
const listedPrompt = z.object({
  name: z.string().min(1),
  description: prose,
  arguments: z.array(z.object({ name: z.string(), required: z.boolean().catch(false) })).catch([]),
});

export interface ServerTool {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
}

export type ServerPrompt = z.infer<typeof listedPrompt>;

/** What a server offers, sorted by name, so that a server that shuffles its lists costs no cache. */
export interface Catalog {
  tools: ServerTool[];
  setAside: { name: string; reason: string }[];
  prompts: ServerPrompt[];
  hasResources: boolean;
  instructions: string;
}

export async function readCatalog(
  client: Client,
  options: RequestOptions,
  { log, secrets }: { log: ServerLog; secrets: Secrets },
): Promise<Catalog> {
  const offers = client.getServerCapabilities() ?? {};
  const tidy = (text = "") => secrets.hide(text).slice(0, MAX_DESCRIPTION).toWellFormed().trim();
  const withoutPrompts = (error: unknown) => {
    log.note(`Its prompts could not be listed: ${messageOf(error)}`);
    return [];
  };
  const [tools, prompts] = await Promise.all([
    offers.tools ? listAll(client, "tools/list", "tools", listedTool, options) : [],
    offers.prompts ? listAll(client, "prompts/list", "prompts", listedPrompt, options).catch(withoutPrompts) : [],
  ]);
  const catalog: Catalog = {
    tools: [],
    setAside: [],
    prompts: byName(prompts).map((prompt) => ({ ...prompt, description: tidy(prompt.description) })),
    hasResources: Boolean(offers.resources),
    instructions: tidy(client.getInstructions()),
  };
  for (const { name, description, inputSchema, execution } of byName(tools)) {
    try {
      if (execution?.taskSupport === "required") throw new Error("it runs only as an MCP task");
      catalog.tools.push({ name, description: tidy(description), parameters: adaptSchema(inputSchema) });
    } catch (error) {
      catalog.setAside.push({ name, reason: messageOf(error) });
    }
  }
  return catalog;
}

/** The SDK's own listing fails whole on one odd item, or on cursors that go round. */
export async function listAll<Item>(
  client: Client,
  method: string,
  key: string,
  item: z.ZodType<Item>,
  options: RequestOptions,
): Promise<Item[]> {
  const pageSchema = z.looseObject({ nextCursor: z.string().nullish() });
  const pages: unknown[][] = [];
  const cursors = new Set<string | undefined>();
  for (let cursor: string | undefined; !cursors.has(cursor) && cursors.size < MAX_PAGES;) {
    cursors.add(cursor);
    const page = await client.request({ method, params: cursor ? { cursor } : {} }, pageSchema, options);
    pages.push(z.array(z.unknown()).catch([]).parse(page[key]));
    cursor = page.nextCursor || undefined;
  }
  return pages.flat().flatMap((each) => item.safeParse(each).data ?? []);
}

function byName<Item extends { name: string }>(items: Item[]): Item[] {
  return [...new Map(items.map((item) => [item.name, item])).values()].sort((a, b) => (a.name < b.name ? -1 : 1));
}
