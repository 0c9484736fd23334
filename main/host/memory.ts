import type { Memory } from "../memory/backend.ts";
import type { Backends } from "../memory/backends.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import type { memoryMethods } from "../protocol/methods/memory.ts";
import type { BackendName } from "../protocol/settings/memory.ts";
import type { Model } from "../providers/provider.ts";
import { variablesIn } from "../settings/variables.ts";
import type { ConversationStore } from "../storage/conversations/store.ts";
import { projectPath } from "../storage/projects.ts";
import type { SlashCommand } from "./commands.ts";
import type { HostContext, Toolkit, ToolScope } from "./feature.ts";

const FIRST_CATCH_UP_MS = 3000;
const CATCH_UP_MS = 10 * 60_000;
const IS_OFF = "Memory is off. Pick a backend in Settings → Memory, or set `memory.backend` in config.yml.";

/** While the backend is `off`, nothing beyond this file is loaded. */
export function createMemory(
  context: HostContext,
  conversations: ConversationStore,
  resolveModel: (ref: string) => Promise<Model>,
) {
  const { home, environment, secrets, interactive } = context;
  const settings = () => context.settings.get();
  const backend = () => settings().memory.backend;
  let loading: Promise<Backends> | undefined;
  let timer = interactive ? setTimeout(catchUp, FIRST_CATCH_UP_MS).unref() : undefined;

  function onChange(): void {
    context.announce({ type: "stale", method: "memory.status" });
    context.announce({ type: "stale", method: "memory.list" });
  }

  function backends(): Promise<Backends> {
    const services = { home, environment, interactive, secrets, conversations, settings, resolveModel, onChange };
    loading ??= import("../memory/backends.ts").then(({ Backends }) => new Backends(services));
    return loading;
  }

  function catchUp(): void {
    timer = setTimeout(catchUp, CATCH_UP_MS).unref();
    if (backend() === "off") return;
    backends()
      .then((all) => all.catchUp())
      .catch(() => {});
  }

  const memoryOf = async (project: string) => (await backends()).of(projectPath(project));
  const change = (project: string, work: (memory: Memory) => Promise<void>) =>
    memoryOf(project).then(work).finally(onChange);

  const methods: Handlers<keyof typeof memoryMethods> = {
    "memory.status": async ({ project }) => (await memoryOf(project)).status(),
    async "memory.list"({ project, query, limit }) {
      const { items, total } = await (await memoryOf(project)).list(query, limit);
      const sources = new Map((await conversations.list()).map((conversation) => [conversation.id, conversation]));
      return { total, items: items.map((item) => ({ ...item, source: sources.get(item.conversationId ?? "") })) };
    },
    "memory.edit": ({ project, id, text }) => change(project, (memory) => memory.edit(id, text)),
    "memory.delete": ({ project, id }) => change(project, (memory) => memory.delete(id)),
    "memory.clear": ({ project }) => change(project, (memory) => memory.clear()),
    "memory.rebuild": ({ project, dueOnly }) => change(project, (memory) => memory.rebuild(dueOnly)),
    "memory.testServer": async () => (await backends()).server.test(),
  };

  const command: SlashCommand = {
    name: "memory",
    description: "See or change what is remembered about this project",
    argumentHint: "[view | search WORDS | clear | rebuild]",
    async run(argument, { project }) {
      if (backend() === "off") return { show: IS_OFF };
      const { runMemoryCommand } = await import("./memory-command.ts");
      return { show: await runMemoryCommand(await memoryOf(project), backend(), argument).finally(onChange) };
    },
  };

  /** Follows the settings from turn to turn. */
  function toolkit(scope: ToolScope): Toolkit {
    let current: { name: BackendName; kit?: Promise<Toolkit> } = { name: "off" };
    function inForce(): Promise<Toolkit> | undefined {
      const name = backend();
      if (name === current.name) return current.kit;
      const load = async () => (await import("./memory-toolkit.ts")).memoryToolkit(await backends(), name, scope);
      current = { name, kit: name === "off" ? undefined : load() };
      return current.kit;
    }
    return {
      tools: async () => (await inForce())?.tools() ?? [],
      instructions: async () => (await inForce())?.instructions?.() ?? [],
      beforeTurn: async (turn) => (await current.kit)?.beforeTurn?.(turn),
      afterTurn: async (turn) => (await current.kit)?.afterTurn?.(turn),
    };
  }

  return {
    methods,
    toolkit,
    commands: () => [command],
    /** The variables that may hold the server's token, which shells leave out. */
    keyVariables: () => ["HINDSIGHT_API_TOKEN", ...variablesIn(settings().hindsight.apiToken)],
    async close() {
      clearTimeout(timer);
      await (await loading)?.close();
    },
  };
}
