import type { Tool as ListedTool } from "@modelcontextprotocol/client";
import * as z from "zod";
import type { Tool } from "../agent/tool.ts";
import { listAll, type ServerTool } from "../mcp/catalog.ts";
import { readContent } from "../mcp/content.ts";
import type { Offer } from "../mcp/offers.ts";
import type { Server } from "../mcp/server.ts";
import { NO_OUTPUT } from "../protocol/text.ts";

export function mcpTools({ server, tools, resourceTool }: Offer): Tool[] {
  const own = tools.map(({ name, tool }) => serverTool(server, name, tool));
  return resourceTool ? [...own, resourcesTool(server, resourceTool)] : own;
}

/** The server checks the arguments against its own schema. */
const anyArguments = z.record(z.string(), z.unknown());

/** A server's hint that a tool is read-only is its own word, so the gate treats every call as unknown. */
function serverTool(server: Server, name: string, tool: ServerTool): Tool<z.infer<typeof anyArguments>> {
  const { secrets, config } = server;
  // Without an output schema, so that the result of a call that took effect is never thrown away.
  const toolDefinition = { name: tool.name, inputSchema: tool.parameters as ListedTool["inputSchema"] };
  return {
    name,
    description: tool.description || tool.name,
    parameters: tool.parameters,
    input: anyArguments,
    async plan(input, { takesImages }) {
      const preview = { kind: "mcp" as const, arguments: input };
      return {
        effects: [{ kind: "opaque", description: `Calls ${tool.name} on the MCP server ${config.name}.` }],
        preview,
        async run({ signal, show }) {
          const result = await server.use(signal, (client, options) =>
            client.callTool(
              { name: tool.name, arguments: input },
              {
                ...options,
                toolDefinition,
                onprogress: ({ progress, total, message }) =>
                  show({
                    ...preview,
                    progress: secrets.hide(message ?? (total ? `${progress} of ${total}` : `${progress}`)),
                  }),
              },
            ),
          );
          const { text, images } = readContent(result.content, takesImages);
          const structured = result.structuredContent === undefined ? "" : JSON.stringify(result.structuredContent);
          return {
            text: secrets.hide(text || structured || NO_OUTPUT),
            images,
            status: result.isError ? "error" : "ok",
          };
        },
      };
    },
  };
}

const resourceInput = z.object({ uri: z.string().optional() });

function resourcesTool(server: Server, name: string): Tool<z.infer<typeof resourceInput>> {
  const where = `the MCP server ${server.config.name}`;
  return {
    name,
    description: `Reads a resource of ${where}. Without uri, lists them.`,
    input: resourceInput,
    async plan({ uri }, { takesImages }) {
      return {
        effects: [
          { kind: "opaque", description: uri ? `Reads a resource of ${where}.` : `Lists the resources of ${where}.` },
        ],
        preview: { kind: "plain", subject: uri ?? "" },
        async run({ signal }) {
          if (!uri) return { text: server.secrets.hide(await listResources(server, signal)) };
          const { contents } = await server.use(signal, (client, options) => client.readResource({ uri }, options));
          const { text, images } = readContent(
            contents.map((resource) => ({ type: "resource", resource })),
            takesImages,
          );
          return { text: server.secrets.hide(text || "(empty)"), images };
        },
      };
    },
  };
}

const listed = z.object({
  uri: z.string().optional(),
  uriTemplate: z.string().optional(),
  name: z.string().catch(""),
  description: z.string().optional().catch(undefined),
});

async function listResources(server: Server, signal: AbortSignal): Promise<string> {
  const lists = await server.use(signal, (client, options) =>
    Promise.all([
      listAll(client, "resources/list", "resources", listed, options),
      // Many servers have no templates, and say so with an error.
      listAll(client, "resources/templates/list", "resourceTemplates", listed, options).catch(() => []),
    ]),
  );
  const lines = lists
    .flat()
    .map(({ uri, uriTemplate, name, description }) => `${uri ?? uriTemplate}  ${description ?? name}`);
  return lines.join("\n") || "It has no resources.";
}
