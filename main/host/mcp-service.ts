import type { Tool } from "../agent/tool.ts";
import { misspeltKeys, type Offer, offersOf } from "../mcp/offers.ts";
import { ProjectServers, type Source } from "../mcp/project.ts";
import { fetchPrompt, hintOf } from "../mcp/prompts.ts";
import type { Server } from "../mcp/server.ts";
import { omissionsOf, overviewOf, reportOf, warningsOf } from "../mcp/summary.ts";
import { UsageError } from "../protocol/errors.ts";
import type { MethodName } from "../protocol/methods/index.ts";
import type { McpOverview } from "../protocol/methods/mcp.ts";
import { projectPath } from "../storage/projects.ts";
import { mcpTools } from "../tools/mcp.ts";
import type { SlashCommand } from "./commands.ts";
import type { HostContext } from "./feature.ts";
import type { Processes } from "./shell.ts";

/** How long after its start a server may hold up a turn in the window. */
const BRIEF_WAIT_MS = 3000;
const ANNOUNCE_DELAY_MS = 50;

/** The servers of every project that is in use. */
export class McpService {
  readonly #projects = new Map<string, ProjectServers>();
  readonly #stale = new Set<MethodName>();
  readonly #patienceMs: number;

  constructor(
    private readonly context: HostContext,
    private readonly processes: Processes,
    private readonly pathsOf: (project: string) => Record<Source, string>,
  ) {
    // A headless run has no later turn for the tools to join.
    this.#patienceMs = context.interactive ? BRIEF_WAIT_MS : Number.POSITIVE_INFINITY;
  }

  async overview(project: string): Promise<McpOverview> {
    return overviewOf(await this.#open(project));
  }

  async report(project: string): Promise<string> {
    return reportOf(await overviewOf(await this.#started(project)));
  }

  async find(project: string, name: string): Promise<Server> {
    const entry = (await this.#open(project)).entries.find(({ config }) => config.name === name);
    if (!entry) throw new UsageError(`There is no MCP server named ${name}.`);
    return entry.server;
  }

  async tools(project: string, warn: (text: string) => void, signal?: AbortSignal): Promise<Tool[]> {
    const servers = await this.#started(project, signal);
    signal?.throwIfAborted();
    const offers = offersIn(servers);
    for (const key of misspeltKeys(offers, Object.keys(this.context.settings.get(project).tools.approval)))
      warn(`tools.approval.${key}: its MCP server has no tool of this name, ignored.`);
    const overview = await overviewOf(servers);
    for (const warning of [...warningsOf(overview), ...(this.context.interactive ? [] : omissionsOf(overview))])
      warn(warning);
    return offers.flatMap(mcpTools);
  }

  async instructions(project: string, signal?: AbortSignal): Promise<string[]> {
    return (await this.#started(project, signal)).entries.flatMap(({ config, server: { catalog } }) => {
      const notes = catalog?.instructions.replace(/<\/(?=notes)/gi, "<\\/");
      return notes ? `The MCP server ${config.name} says this about its own tools:\n<notes>\n${notes}\n</notes>` : [];
    });
  }

  async prompts(project: string): Promise<SlashCommand[]> {
    // The window hears when the list changes, and must not wait for it.
    const servers = await (this.context.interactive ? this.#open(project) : this.#started(project));
    return offersIn(servers).flatMap(({ server, prompts }) =>
      prompts.map(({ name, prompt }) => ({
        name,
        description: prompt.description,
        argumentHint: hintOf(prompt) || undefined,
        run: async (typed) => ({ send: await fetchPrompt(server, prompt, typed) }),
      })),
    );
  }

  /** A fault shows when the project's servers are next asked for. */
  async syncAll(): Promise<void> {
    await Promise.allSettled([...this.#projects.values()].map((servers) => servers.sync()));
  }

  async release(project: string): Promise<void> {
    const servers = this.#projects.get(project);
    this.#projects.delete(project);
    await servers?.close();
  }

  async close(): Promise<void> {
    await Promise.all([...this.#projects.values()].map((servers) => servers.close()));
  }

  async #started(project: string, signal?: AbortSignal): Promise<ProjectServers> {
    const servers = await this.#open(project);
    await servers.started(this.#patienceMs, signal);
    return servers;
  }

  async #open(path: string): Promise<ProjectServers> {
    const project = projectPath(path);
    const servers = this.#projects.get(project) ?? this.#create(project);
    this.#projects.set(project, servers);
    await servers.sync();
    return servers;
  }

  #create(project: string): ProjectServers {
    const { ledger, environment } = this.processes;
    const { trust, secrets: store } = this.context;
    const surroundings = { project, ledger, environment, store, isTrusted: () => trust.isTrusted(project) };
    return new ProjectServers(this.pathsOf(project), surroundings, {
      onChange: () => this.#announce("mcp.list", "commands.list"),
      onLog: () => this.#announce("mcp.log"),
    });
  }

  /** In batches, as a server may log thousands of lines a second. */
  #announce(...methods: MethodName[]): void {
    const flush = () => {
      for (const method of this.#stale) this.context.announce({ type: "stale", method });
      this.#stale.clear();
    };
    if (this.#stale.size === 0) setTimeout(flush, ANNOUNCE_DELAY_MS).unref();
    for (const method of methods) this.#stale.add(method);
  }
}

function offersIn({ entries }: ProjectServers): Offer[] {
  return offersOf(entries.map(({ server }) => server));
}
