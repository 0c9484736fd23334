import { existsSync, unwatchFile, watchFile } from "node:fs";
import { join } from "node:path";
import type { Handlers } from "../protocol/methods/index.ts";
import type { mcpMethods } from "../protocol/methods/mcp.ts";
import type { SlashCommand } from "./commands.ts";
import type { HostContext, Toolkit, ToolScope } from "./feature.ts";
import type { McpService } from "./mcp-service.ts";
import type { Processes } from "./shell.ts";

/** Until a file lists servers, MCP costs two looks at the disk and loads nothing. */
export function createMcp(context: HostContext, processes: Processes) {
  const userFile = join(context.home, "mcp.json");
  const pathsOf = (project: string) => ({ user: userFile, project: join(project, ".mcp.json") });
  const inTurn = new Set<ToolScope>();
  /** Projects that the user has closed, whose servers stay until the turns under way have ended. */
  const closing = new Set<string>();
  let loading: Promise<McpService> | undefined;

  function service(): Promise<McpService> {
    loading ??= import("./mcp-service.ts").then(({ McpService }) => new McpService(context, processes, pathsOf));
    return loading;
  }

  async function serviceIfUsed(project: string): Promise<McpService | undefined> {
    return loading || Object.values(pathsOf(project)).some(existsSync) ? service() : undefined;
  }

  async function release(project: string): Promise<void> {
    if ([...inTurn].some((scope) => scope.project === project)) return void closing.add(project);
    closing.delete(project);
    await (await loading)?.release(project);
  }

  async function changed(): Promise<void> {
    await (await loading)?.syncAll();
    context.announce({ type: "stale", method: "mcp.list" });
  }

  async function edit(change: (changes: typeof import("../mcp/config-changes.ts"), text: string) => string) {
    const [changes, { ConfigFile }] = await Promise.all([
      import("../mcp/config-changes.ts"),
      import("../mcp/config-file.ts"),
    ]);
    await new ConfigFile(userFile).update((text) => change(changes, text));
    await changed();
  }

  const onChange = () => void changed();
  context.trust.onChange(onChange);
  if (context.interactive) watchFile(userFile, { interval: 1000, persistent: false }, onChange);

  const find = async (project: string, name: string) => (await service()).find(project, name);
  const methods: Handlers<keyof typeof mcpMethods> = {
    "mcp.list": async ({ project }) =>
      (await serviceIfUsed(project))?.overview(project) ?? { servers: [], problems: [] },
    "mcp.log": async ({ project, name }) => (await find(project, name)).log.read(),
    "mcp.add": (server) => edit(({ addServer }, text) => addServer(text, server)),
    "mcp.remove": ({ name }) => edit(({ removeServer }, text) => removeServer(text, name)),
    "mcp.setEnabled": ({ name, enabled }) => edit(({ setEnabled }, text) => setEnabled(text, name, enabled)),
    "mcp.reconnect": async ({ project, name }) => (await find(project, name)).reconnect(),
    "mcp.signIn": async ({ project, name }) => (await find(project, name)).signIn(),
    "mcp.signOut": async ({ project, name }) => (await find(project, name)).signOut(),
  };

  function toolkit(scope: ToolScope): Toolkit {
    const told = new Set<string>();
    const warn = (text: string) => {
      if (!scope.parent && !told.has(text)) scope.notify("warning", text);
      told.add(text);
    };
    return {
      tools: async (signal) => (await serviceIfUsed(scope.project))?.tools(scope.project, warn, signal) ?? [],
      instructions: async (signal) => (await serviceIfUsed(scope.project))?.instructions(scope.project, signal) ?? [],
      beforeTurn: () => void inTurn.add(scope),
      async afterTurn() {
        inTurn.delete(scope);
        if (closing.has(scope.project)) await release(scope.project);
      },
    };
  }

  const status: SlashCommand = {
    name: "mcp",
    description: "Show the MCP servers, or reconnect one",
    argumentHint: "[reconnect NAME]",
    async run(argument, { project }) {
      const [, name] = /^reconnect\s+(.+)$/.exec(argument) ?? [];
      if (argument && !name) return { show: "Write `/mcp` or `/mcp reconnect NAME`." };
      if (name) (await find(project, name)).reconnect();
      const report = await (await serviceIfUsed(project))?.report(project);
      return { show: report || "No MCP servers are set up. Add one in the settings, under MCP servers." };
    },
  };

  return {
    methods,
    toolkit,
    commands: async (project: string) => [status, ...((await (await serviceIfUsed(project))?.prompts(project)) ?? [])],
    release,
    async close() {
      unwatchFile(userFile, onChange);
      await (await loading)?.close();
    },
  };
}
