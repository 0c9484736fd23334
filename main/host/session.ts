import { join } from "node:path";
import pLimit from "p-limit";
import { Conversation, type Delivery } from "../agent/conversation.ts";
import { describeDamage } from "../agent/recovery.ts";
import type { Tool } from "../agent/tool.ts";
import { Transcript } from "../agent/transcript.ts";
import type { Mandate } from "../agent/turn.ts";
import type { Policy } from "../approval/policy.ts";
import { Artifacts } from "../output/artifacts.ts";
import { outputLimits } from "../output/limits.ts";
import { truncateMiddle } from "../output/truncate.ts";
import { idleConversation, rootOf } from "../protocol/conversation.ts";
import type { Origin } from "../protocol/entries.ts";
import { UsageError } from "../protocol/errors.ts";
import type { DraftItem, UserPart } from "../protocol/messages.ts";
import type { SendReceipt } from "../protocol/methods/conversations.ts";
import type { Model } from "../providers/provider.ts";
import type { ConversationStore } from "../storage/conversations/store.ts";
import { readSummary } from "../storage/conversations/summary.ts";
import type { DraftStore } from "../storage/drafts.ts";
import { KeyFilter } from "../storage/key-filter.ts";
import { followMoves, isAt, placeAt } from "../storage/places.ts";
import { projectPath } from "../storage/projects.ts";
import { assertNotRemoved } from "../storage/worktrees.ts";
import { partOf } from "./attachments.ts";
import { type Choices, inForce, storedChoices, withChoices } from "./choices.ts";
import { type CommandSource, interpret } from "./commands.ts";
import type { HostContext, Toolkit, ToolScope } from "./feature.ts";
import { readMentions } from "./mentions.ts";

export interface SessionParts {
  context: HostContext;
  store: ConversationStore;
  drafts: DraftStore;
  resolveModel(ref: string): Promise<Model>;
  /** The keys that Belay has from environment variables. */
  environmentKeys(): string[];
  createToolkits(scope: ToolScope, session: Session): Toolkit[];
  commands: CommandSource[];
}

export interface Delegation extends Mandate {
  parent: ToolScope;
}

/** An open conversation, wired to the settings, the providers and its own tools. */
export class Session {
  readonly conversation: Conversation;
  readonly scope: ToolScope;
  readonly #oneAtATime = pLimit(1);
  #choices: Choices;
  #toolkits: Toolkit[] | undefined;

  static async open(parts: SessionParts, id: string, delegation?: Delegation): Promise<Session> {
    const log = parts.store.logOf(id);
    const { header, branch, damagedLines } = await log.read();
    const origin = header ?? readSummary(log.directory);
    if (!origin)
      throw new Error(`The first line of the log in ${log.directory} is damaged, so its project is unknown.`);
    const { project } = followMoves(origin, parts.store.moves());
    const session = new Session(parts, new Transcript(log, idleConversation(id, project, branch)), origin, delegation);
    await session.conversation.recover();
    if (damagedLines.length > 0) session.transcript.showOnly("warning", describeDamage(damagedLines));
    return session;
  }

  private constructor(
    private readonly parts: SessionParts,
    readonly transcript: Transcript,
    readonly origin: Origin,
    delegation?: Delegation,
  ) {
    const { home, interactive } = parts.context;
    this.scope = this.#createScope(delegation?.parent);
    this.#choices = storedChoices(transcript.state.entries, interactive);
    this.conversation = new Conversation(transcript, {
      home,
      interactive,
      delegation,
      enterFolder: () => this.#enterFolder(),
      model: () => this.#model(),
      toolkits: () => this.#openToolkits(),
      settings: () => this.#settings(),
      policy: () => this.#policy(),
      limitOutput: this.limitOutput,
      keyFilter: this.keyFilter,
      onReloaded: () => this.closeToolkits(),
      onRest: () => {
        for (const toolkit of this.#toolkits ?? []) toolkit.rest?.();
      },
    });
    this.refresh();
  }

  get project(): string {
    return this.transcript.state.project;
  }

  /** Runs a slash command, or passes a message to the model. */
  async send(text: string, delivery: Delivery, attachments: DraftItem[] = []): Promise<SendReceipt> {
    const { drafts } = this.parts;
    const result = await interpret(this.parts.commands, text, this);
    if ("began" in result) return {};
    if ("show" in result) {
      this.transcript.show({ type: "report", title: text.trim(), text: result.show });
      return { report: result.show };
    }
    const attached = () => Promise.all(attachments.map((item) => partOf(item, drafts, this)));
    await this.compose(result.send, attached, (content) => this.conversation.send(content, delivery));
    await Promise.allSettled(attachments.map(({ id }) => drafts.discard(id)));
    return attachments.length > 0 ? { attached: true } : {};
  }

  /** Makes a message of its text, attachments and mentioned files. One at a time, so that none overtakes another. */
  compose(text: string, attached: () => UserPart[] | Promise<UserPart[]>, use: (content: UserPart[]) => unknown) {
    return this.#oneAtATime(async () => {
      const own: UserPart[] = [
        ...(/\S/.test(text) ? [{ type: "text" as const, text: this.keyFilter().hide(text) }] : []),
        ...(await attached()),
      ];
      if (own.length === 0) throw new UsageError("The message is empty.");
      const { parts, problems } = await readMentions(text, this);
      await use([...own, ...parts]);
      if (problems.length > 0) this.scope.notify("warning", problems.join("\n"));
    });
  }

  toolForUser(name: "read" | "bash"): Tool {
    const tools = this.#openToolkits().flatMap(({ forUser = [] }) => forUser);
    return tools.find((tool) => tool.name === name) as Tool;
  }

  readonly limitOutput = (text: string) =>
    truncateMiddle(text, outputLimits(this.#settings().tools), this.scope.artifacts);

  readonly keyFilter = () =>
    new KeyFilter(this.#settings(), [...this.parts.context.secrets.atHand(), ...this.parts.environmentKeys()]);

  async choose(choices: Choices): Promise<void> {
    if (choices.model) await this.parts.resolveModel(choices.model);
    this.#choices = withChoices(this.#choices, choices);
    this.refresh();
    // A flag on the command line is for that run alone.
    if (this.parts.context.interactive) await this.conversation.note({ type: "choices", ...this.#choices });
  }

  /** Takes up a change of settings or choices. */
  refresh(): void {
    this.transcript.setStatus(inForce(this.#choices, this.#settings()));
    void this.conversation.reconsider();
  }

  async close(): Promise<void> {
    await this.conversation.stop();
    await this.conversation.inbox.saved();
    await this.closeToolkits();
  }

  #settings() {
    return this.parts.context.settings.get(this.project);
  }

  #policy(): Omit<Policy, "grants"> {
    const settings = this.#settings();
    const { approvalMode: mode, planning } = inForce(this.#choices, settings);
    const { approval: tools, commands, fetchHosts } = settings.tools;
    const { home } = this.parts.context;
    return { mode, planning, trusted: this.scope.trusted(), project: this.project, home, tools, commands, fetchHosts };
  }

  /** A folder that was cloned again or restored at the same path is the same project, and is followed from now on. */
  async #enterFolder(): Promise<void> {
    const { store } = this.parts;
    const [known, found] = [followMoves(this.origin, store.moves()), placeAt(this.project)];
    if (known.project !== this.project)
      throw new UsageError(`The project has moved to ${known.project}. Open the conversation there.`);
    if (!found || isAt(known, found)) return;
    await store.move([{ ...known, id: this.scope.conversationId }], found);
    // A running shell or kernel would go on in the folder that was replaced.
    await this.closeToolkits();
  }

  async #model(): Promise<Model> {
    const { settings, home } = this.parts.context;
    settings.assertUsable(this.project);
    assertNotRemoved(home, this.project);
    projectPath(this.project);
    const { model, planning, effort } = inForce(this.#choices, this.#settings());
    if (!model)
      throw new UsageError(
        `No model is set up. Pick one in the window, or set modelRoles.default in ${settings.path}.`,
      );
    const planner = planning && !this.scope.parent ? this.#settings().modelRoles.plan : undefined;
    const resolved = await this.parts.resolveModel(planner ?? model);
    // From here on, a new default leaves this conversation with the model that it began with.
    this.#choices.model ??= model;
    this.refresh();
    return effort && resolved.ref === model ? { ...resolved, effort } : resolved;
  }

  #createScope(parent: ToolScope | undefined): ToolScope {
    const { transcript, parts } = this;
    const { id } = transcript.state;
    return {
      conversationId: id,
      project: this.project,
      directory: transcript.log.directory,
      // One numbering for a conversation and its subagents, so that a report can point to an artifact.
      artifacts:
        parent?.artifacts ?? new Artifacts(join(parts.store.directoryOf(rootOf(id)), "artifacts"), this.keyFilter),
      parent,
      entries: () => transcript.state.entries,
      model: (role) => {
        const ref = role && this.#settings().modelRoles[role];
        return ref ? parts.resolveModel(ref) : this.#model();
      },
      trusted: () => parts.context.trust.isTrusted(this.project),
      settings: () => this.#settings(),
      notify: (level, text, forModel) => {
        this.conversation.note({ type: "notice", level, text, forModel }).catch(() => transcript.showOnly(level, text));
      },
    };
  }

  #openToolkits(): Toolkit[] {
    this.#toolkits ??= this.parts.createToolkits(this.scope, this);
    return this.#toolkits;
  }

  async closeToolkits(): Promise<void> {
    const toolkits = this.#toolkits ?? [];
    this.#toolkits = undefined;
    await Promise.all(toolkits.map((toolkit) => toolkit.close?.()));
  }
}
