import { join } from "node:path";
import { Conversation } from "../agent/conversation.ts";
import { describeDamage } from "../agent/recovery.ts";
import { Transcript } from "../agent/transcript.ts";
import { Artifacts } from "../output/artifacts.ts";
import { outputLimits } from "../output/limits.ts";
import { truncateMiddle } from "../output/truncate.ts";
import type { ConversationStatus } from "../protocol/conversation.ts";
import type { Entry, NewEntry } from "../protocol/entries.ts";
import { UsageError } from "../protocol/errors.ts";
import type { SendReceipt } from "../protocol/methods/conversations.ts";
import type { Model } from "../providers/provider.ts";
import type { ConversationStore } from "../storage/conversation-store.ts";
import { projectPath } from "../storage/projects.ts";
import { type CommandSource, interpret } from "./commands.ts";
import type { HostContext, Toolkit, ToolScope } from "./feature.ts";

export interface SessionParts {
  context: HostContext;
  store: ConversationStore;
  resolveModel(ref: string): Promise<Model>;
  createToolkits(scope: ToolScope): Toolkit[];
  commands: CommandSource[];
}

export type Choices = Omit<NewEntry<"choices">, "type">;

/** An open conversation, wired to the settings, the providers and its own tools. */
export class Session {
  readonly conversation: Conversation;
  readonly artifacts: Artifacts;
  readonly scope: ToolScope;
  #choices: Choices;
  #toolkits: Toolkit[] | undefined;

  static async open(parts: SessionParts, id: string): Promise<Session> {
    const log = parts.store.logOf(id);
    const { header, branch, damagedLines } = await log.read();
    const project = header?.project ?? parts.store.summaryOf(id)?.project;
    if (!project)
      throw new Error(`The first line of the log in ${log.directory} is damaged, so its project is unknown.`);
    const idle = { running: false, outcome: null, retry: null, approvals: [], queued: [], reply: [], liveCalls: {} };
    const state = { ...idle, id, project, entries: branch, model: null, approvalMode: "prompt" as const };
    const session = new Session(parts, new Transcript(log, state));
    await session.conversation.recover();
    if (damagedLines.length > 0) session.transcript.showOnly("warning", describeDamage(damagedLines));
    return session;
  }

  private constructor(
    private readonly parts: SessionParts,
    readonly transcript: Transcript,
  ) {
    const { home, interactive } = parts.context;
    this.artifacts = new Artifacts(join(transcript.log.directory, "artifacts"));
    this.scope = this.#createScope();
    this.#choices = storedChoices(transcript.state.entries, interactive);
    this.conversation = new Conversation(transcript, {
      home,
      interactive,
      model: () => this.#model(),
      toolkits: () => {
        this.#toolkits ??= parts.createToolkits(this.scope);
        return this.#toolkits;
      },
      policy: () => {
        const { approval, commands } = this.#settings().tools;
        const { approvalMode: mode } = this.#inForce();
        const trusted = this.scope.trusted();
        return { mode, planning: false, trusted, project: this.project, home, tools: approval, commands };
      },
      limitOutput: (text) => truncateMiddle(text, outputLimits(this.#settings().tools), this.artifacts),
      onReloaded: () => this.#closeToolkits(),
    });
    this.refresh();
  }

  get project(): string {
    return this.transcript.state.project;
  }

  /** Runs a slash command, or passes a message to the model. */
  async send(text: string): Promise<SendReceipt> {
    const result = await interpret(this.parts.commands, text, this.scope);
    if ("send" in result) return this.conversation.send(result.send).then(() => ({}));
    this.transcript.show({ type: "report", title: text.trim(), text: result.show });
    return { report: result.show };
  }

  async choose(choices: Choices): Promise<void> {
    if (choices.model) await this.parts.resolveModel(choices.model);
    this.#choices = {
      model: choices.model ?? this.#choices.model,
      approvalMode: choices.approvalMode ?? this.#choices.approvalMode,
    };
    this.refresh();
    // A flag on the command line is for that run alone.
    if (this.parts.context.interactive) await this.conversation.note({ type: "choices", ...this.#choices });
  }

  /** Takes up a change of settings or choices. */
  refresh(): void {
    this.transcript.setStatus(this.#inForce());
    void this.conversation.reconsider();
  }

  async close(): Promise<void> {
    await this.conversation.stop();
    await this.#closeToolkits();
  }

  #settings() {
    return this.parts.context.settings.get(this.project);
  }

  #inForce(): Pick<ConversationStatus, "model" | "approvalMode"> {
    const settings = this.#settings();
    return {
      model: this.#choices.model ?? settings.modelRoles.default ?? null,
      approvalMode: this.#choices.approvalMode ?? settings.tools.approvalMode,
    };
  }

  async #model(): Promise<Model> {
    const { settings } = this.parts.context;
    settings.assertUsable(this.project);
    projectPath(this.project);
    const { model } = this.#inForce();
    if (!model)
      throw new UsageError(
        `No model is set up. Pick one in the window, or set modelRoles.default in ${settings.path}.`,
      );
    const resolved = await this.parts.resolveModel(model);
    // From here on, a new default leaves this conversation with the model that it began with.
    this.#choices = { ...this.#choices, model };
    this.refresh();
    return resolved;
  }

  #createScope(): ToolScope {
    const { transcript } = this;
    return {
      conversationId: transcript.state.id,
      project: this.project,
      directory: transcript.log.directory,
      artifacts: this.artifacts,
      entries: () => transcript.state.entries,
      model: (role) => {
        const ref = role && this.#settings().modelRoles[role];
        return ref ? this.parts.resolveModel(ref) : this.#model();
      },
      trusted: () => this.parts.context.trust.isTrusted(this.project),
      settings: () => this.#settings(),
      notify: (level, text, forModel) => {
        this.conversation.note({ type: "notice", level, text, forModel }).catch(() => transcript.showOnly(level, text));
      },
    };
  }

  async #closeToolkits(): Promise<void> {
    const toolkits = this.#toolkits ?? [];
    this.#toolkits = undefined;
    await Promise.all(toolkits.map((toolkit) => toolkit.close?.()));
  }
}

function storedChoices(branch: readonly Entry[], interactive: boolean): Choices {
  const model = branch.findLast((entry) => entry.type === "choices" || entry.type === "setup")?.model;
  const approvalMode = branch.findLast((entry) => entry.type === "choices")?.approvalMode;
  // `auto`, picked in the window with someone watching, does not carry over to a run with nobody there.
  return { model, approvalMode: approvalMode === "auto" && !interactive ? undefined : approvalMode };
}
