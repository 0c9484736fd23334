import { readPage } from "../output/page.ts";
import { type ConversationEvent, type ConversationState, rootOf } from "../protocol/conversation.ts";
import { UsageError } from "../protocol/errors.ts";
import {
  type ConversationSummary,
  conversationId,
  type conversationMethods,
} from "../protocol/methods/conversations.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import { projectPath } from "../storage/projects.ts";
import { listCommands } from "./commands.ts";
import type { TopicSource } from "./feature.ts";
import { saveGrants } from "./grants.ts";
import { type Delegation, Session, type SessionParts } from "./session.ts";
import { createSteering } from "./steering.ts";
import { createSubagentToolkit, type WithSubagent } from "./subagents.ts";
import { runUserCommand } from "./user-shell.ts";
import { createWaitingTopic } from "./waiting.ts";

interface Slot {
  opening: Promise<Session>;
  session?: Session;
  /** One that was only looked at is let go with its last viewer; one that was used keeps its shell and grants. */
  used: boolean;
  viewers: number;
}

export function createConversations(features: SessionParts) {
  const { context, store } = features;
  const parts: SessionParts = {
    ...features,
    createToolkits: (scope, session) => [
      ...features.createToolkits(scope, session),
      createSubagentToolkit(context, session, withSubagent),
    ],
  };
  const slots = new Map<string, Slot>();
  const waiting = createWaitingTopic();

  function slotOf(id: string, delegation?: Delegation): Slot {
    const known = slots.get(id);
    if (known) return known;
    const slot: Slot = { opening: Session.open(parts, id, delegation), used: false, viewers: 0 };
    slots.set(id, slot);
    slot.opening.then(
      (session) => {
        slot.session = session;
        if (!delegation) session.transcript.listen((event) => keepListCurrent(session.transcript.state, event));
      },
      () => slots.delete(id),
    );
    return slot;
  }

  const withSubagent: WithSubagent = async (delegation, work) => {
    const id = store.create(delegation.parent.project, delegation.parent.conversationId);
    const slot = slotOf(id, delegation);
    slot.used = true;
    const child = await slot.opening;
    try {
      return await work(child);
    } finally {
      await child.close();
      slot.used = false;
      if (slot.viewers === 0) slots.delete(id);
    }
  };

  function use(id: string): Promise<Session> {
    if (rootOf(id) !== id) throw new UsageError("A subagent works for its conversation alone. Write there.");
    const slot = slotOf(id);
    slot.used = true;
    return slot.opening;
  }

  function keepListCurrent(state: ConversationState, event: ConversationEvent): void {
    const spoke = event.type === "entry" && (event.entry.type === "user" || event.entry.type === "shell");
    if (spoke && !store.summaryOf(state.id)) store.saveSummary(state.id, state.project, state.entries);
    if (event.type !== "status" || !("running" in event.status || "approvals" in event.status)) return;
    context.announce({ type: "stale", method: "conversations.list" });
    if (event.status.approvals) announceWaiting(state);
    if (event.status.running !== false) return;
    for (const method of ["projects.status", "trust.status"] as const) context.announce({ type: "stale", method });
  }

  function announceWaiting({ id, project, approvals }: ConversationState): void {
    const tools = approvals.map(({ tool }) => tool);
    waiting.announce({ conversationId: id, project, tools, inView: Boolean(slots.get(id)?.viewers) });
  }

  const methods: Handlers<keyof typeof conversationMethods> = {
    "conversations.list": async ({ project }) =>
      (await store.list())
        .filter((stored) => project === undefined || stored.project === project)
        .map((stored) => ({ ...stored, activity: activityOf(slots.get(stored.id)?.session?.transcript.state) })),
    "conversations.defaults": ({ project }) => {
      const { modelRoles, tools } = context.settings.get(project);
      return { model: modelRoles.default ?? null, approvalMode: tools.approvalMode };
    },
    "conversations.create": async ({ project, ...choices }) => {
      const path = projectPath(project);
      context.settings.assertUsable(path);
      const id = store.create(path);
      if (Object.values(choices).some(Boolean)) await (await use(id)).choose(choices);
      return { id };
    },
    "conversations.configure": async ({ id, ...choices }) => (await use(id)).choose(choices),
    "conversations.send": async ({ id, text, when, attachments }) => (await use(id)).send(text, { when }, attachments),
    "conversations.shell": async ({ id, command }) => runUserCommand(await use(id), command),
    "conversations.retry": async ({ id }) => (await use(id)).conversation.retry(),
    "conversations.stop": async ({ id }) => (await slots.get(id)?.opening)?.conversation.stop(),
    "conversations.image": async ({ id, imageId }) => (await slotOf(id).opening).transcript.images.base64(imageId),
    "conversations.artifact": async ({ id, url, offset }) => {
      const path = (await slotOf(id).opening).scope.artifacts.resolve(url);
      if (!path) throw new UsageError(`${url} is not an artifact.`);
      return readPage(path, offset);
    },
    "commands.list": async ({ project }) =>
      (await listCommands(parts.commands, project)).map(({ run: _run, ...summary }) => summary),
    "approvals.answer": async ({ id, approvalId, answer }) => {
      const { conversation, project } = await use(id);
      await conversation.answer(approvalId, answer, (grants) => saveGrants(context.settings, project, grants));
    },
  };

  const source: TopicSource<"conversation"> = async (id, emit) => {
    const slot = slotOf(conversationId.parse(id));
    slot.viewers++;
    const { transcript } = await slot.opening;
    const stopListening = transcript.listen(emit);
    return {
      snapshot: transcript.state,
      close() {
        stopListening();
        if (--slot.viewers === 0 && !slot.used) slots.delete(id);
      },
    };
  };

  const sessions = () => [...slots.values()].flatMap(({ session }) => session ?? []);
  return {
    methods: { ...methods, ...createSteering(parts, use) },
    source,
    waiting: waiting.source,
    refresh: () => {
      for (const session of sessions()) session.refresh();
    },
    close: () => Promise.all(sessions().map((session) => session.close())),
  };
}

function activityOf(state: ConversationState | undefined): ConversationSummary["activity"] {
  if (state?.running) return state.approvals.length > 0 ? "needsYou" : "running";
  return state?.outcome === "failed" ? "failed" : "idle";
}
