import { dispatch, type Handlers, type HostMethodName, type Params, type Result } from "../protocol/methods/index.ts";
import type { TopicName, Update } from "../protocol/topics.ts";
import { SettingsStore } from "../settings/store.ts";
import { ConversationStore } from "../storage/conversations/store.ts";
import { DraftStore } from "../storage/drafts.ts";
import { belayHome } from "../storage/home.ts";
import { SecretStore } from "../storage/secrets.ts";
import { TrustStore } from "../storage/trust.ts";
import { createBroadcast } from "./broadcast.ts";
import { createCheckpoints } from "./checkpoints.ts";
import { conversationCommands } from "./conversation-commands.ts";
import { createConversations } from "./conversations.ts";
import type { Finding } from "./doctor/finding.ts";
import { createDrafts } from "./drafts.ts";
import { createEval } from "./eval.ts";
import type { HostContext, TopicSource } from "./feature.ts";
import { createFileFinder } from "./file-finder.ts";
import { createFileToolkit } from "./files.ts";
import { createGit } from "./git.ts";
import { createMcp } from "./mcp.ts";
import { createMemory } from "./memory.ts";
import { ownCommands } from "./own-commands.ts";
import { createProjects } from "./projects.ts";
import { createPrompts } from "./prompts.ts";
import { createProviders } from "./providers.ts";
import type { Session } from "./session.ts";
import { createSettings } from "./settings.ts";
import { sharedCheckoutWarning } from "./shared-checkout.ts";
import { createProcesses, createShell } from "./shell.ts";
import { createSmallToolkit } from "./small-tools.ts";
import { createSsh } from "./ssh.ts";
import { subscribeBatched } from "./subscriptions.ts";
import { createTerminals } from "./terminals.ts";
import { createTrust } from "./trust.ts";
import { createWorktrees, worktreeBriefing } from "./worktrees.ts";

/** Owns all state. The window and the command line are its clients. */
export interface Host {
  request<Name extends HostMethodName>(method: Name, params: Params<Name>): Promise<Result<Name>>;
  /** Resolves, after the snapshot has been delivered, to the function that ends the subscription. */
  subscribe<Name extends TopicName>(
    topic: Name,
    id: string,
    listener: (update: Update<Name>) => void,
  ): Promise<() => void>;
  /** Takes keys, and what looks like one, out of text that is to be kept or shown. */
  redact(text: string): Promise<string>;
  /** Checks what work in this project would depend on, by topic. */
  diagnose(project: string): Promise<Record<string, Promise<Finding[]>>>;
  /** Stops every turn and ends every process that Belay started. */
  close(): Promise<void>;
}

interface HostOptions extends Pick<HostContext, "environment" | "interactive"> {
  /** A project to trust for as long as this host lives. */
  trustedProject?: string;
}

export function createHost({ environment, interactive, trustedProject }: HostOptions): Host {
  const home = belayHome(environment);
  const app = createBroadcast<"app">();
  const context: HostContext = {
    home,
    environment,
    interactive,
    settings: new SettingsStore(home, environment),
    secrets: new SecretStore(home, environment),
    trust: new TrustStore(home, trustedProject),
    announce: app.announce,
  };

  const trust = createTrust(context);
  const providers = createProviders(context);
  const store = new ConversationStore(home);
  const memory = createMemory(context, store, providers.resolveModel);
  const processes = createProcesses(context, () => [...providers.keyVariables(), ...memory.keyVariables()]);
  providers.addProfile(processes.environment.login());
  const terminals = createTerminals(context, processes);
  const ssh = createSsh(context, processes, terminals.terminals);
  const shell = createShell(context, processes, terminals.terminals);
  const mcp = createMcp(context, processes);
  const kernels = createEval(context, processes);
  const drafts = new DraftStore(home);
  const use = (id: string): Promise<Session> => conversations.sessions.use(id);
  const checkpoints = createCheckpoints({ context, store, hasJobs: shell.hasJobs }, use);
  const git = createGit(context, processes, providers.resolveModel, use);
  const conversations = createConversations({
    context,
    store,
    drafts,
    resolveModel: providers.resolveModel,
    environmentKeys: () => processes.environment.keys(),
    commands: [
      conversationCommands,
      checkpoints.commands,
      trust.commands,
      memory.commands,
      shell.commands,
      mcp.commands,
      ownCommands(home),
    ],
    createToolkits: (scope, session) => [
      createFileToolkit(scope, home, checkpoints.writes(scope)),
      checkpoints.toolkit(scope, session),
      shell.toolkit(scope),
      memory.toolkit(scope),
      ssh.toolkit(scope),
      kernels.toolkit(scope),
      createSmallToolkit(session),
      mcp.toolkit(scope),
      worktreeBriefing(home, scope),
      sharedCheckoutWarning(home, scope),
    ],
  });
  const worktrees = createWorktrees({
    context,
    processes,
    store,
    sessions: conversations.sessions,
    release: (folder) => Promise.all([terminals.release(folder), mcp.release(folder)]),
  });
  const settings = createSettings(context, conversations.refresh);

  context.trust.onChange(conversations.refresh);
  conversations.beforeLeaving(worktrees.beforeLeaving);

  const prompts = createPrompts(context, drafts);
  conversations.beforeLeaving(prompts.beforeLeaving);
  conversations.beforeLeaving(checkpoints.beforeLeaving);

  function onProjectOpened(project: string): void {
    conversations.recognise(project);
    // One that cannot follow its project says so when it is next used.
    worktrees.recognise(project).catch(() => {});
  }

  const handlers: Handlers<HostMethodName> = {
    ...createProjects(context, onProjectOpened, mcp.release),
    ...trust.methods,
    ...settings.methods,
    ...providers.methods,
    ...conversations.methods,
    ...createDrafts({ context, drafts, resolveModel: providers.resolveModel }),
    ...prompts.methods,
    ...createFileFinder(context, processes),
    ...terminals.methods,
    ...shell.methods,
    ...memory.methods,
    ...ssh.methods,
    ...mcp.methods,
    ...kernels.methods,
    ...checkpoints.methods,
    ...worktrees.methods,
    ...git.methods,
  };
  const sources: { [Name in TopicName]: TopicSource<Name> } = {
    app: app.source,
    activity: conversations.activity,
    conversation: conversations.source,
    terminal: terminals.source,
  };

  return {
    request: (method, params) => settings.ready.then(() => dispatch(handlers, method, params)),
    subscribe: (topic, id, listener) => subscribeBatched(sources[topic], id, listener),
    redact: async (text) => (await import("./redaction.ts")).withoutSecrets(text, context, processes),
    diagnose: async (project) =>
      (await import("./doctor/diagnose.ts")).diagnose({ context, processes, handlers, project }),
    async close() {
      await settings.close();
      await drafts.saved();
      trust.close();
      await conversations.close();
      await checkpoints.close();
      await memory.close();
      await ssh.close();
      await terminals.close();
      await mcp.close();
      await git.close();
      await processes.close();
    },
  };
}
