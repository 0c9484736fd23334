import { readPage } from "../output/page.ts";
import type { ConversationEvent, ConversationState } from "../protocol/conversation.ts";
import { UsageError } from "../protocol/errors.ts";
import type { conversationMethods } from "../protocol/methods/conversations.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import { projectPath } from "../storage/projects.ts";
import { projectOf } from "../storage/worktrees.ts";
import { createBroadcast } from "./broadcast.ts";
import { listCommands } from "./commands.ts";
import type { TopicSource } from "./feature.ts";
import { saveGrants } from "./grants.ts";
import { createHistory } from "./history.ts";
import { createListKeeper } from "./list-keeper.ts";
import { OpenSessions } from "./open-sessions.ts";
import { createRelocation } from "./relocation.ts";
import type { Session, SessionParts } from "./session.ts";
import { createSteering } from "./steering.ts";
import { createSubagentToolkit } from "./subagents.ts";
import { runUserCommand } from "./user-shell.ts";

export function createConversations(features: SessionParts) {
  const { context, store } = features;
  const parts: SessionParts = {
    ...features,
    commands: [() => [history.command, relocation.command], ...features.commands],
    createToolkits: (scope, session) => [
      ...features.createToolkits(scope, session),
      createSubagentToolkit(context, session, sessions.withSubagent),
    ],
  };
  const sessions = new OpenSessions(parts, (session) => session.transcript.listen((event) => follow(session, event)));
  const { use } = sessions;
  const activity = createBroadcast<"activity">();
  const keeper = createListKeeper(parts, (id) => sessions.isWatched(id));
  const history = createHistory(parts, sessions);
  const relocation = createRelocation(parts, sessions);
  if (context.interactive) store.catalog.watch(onStoreChanged);

  function follow(session: Session, event: ConversationEvent): void {
    keeper.follow(session, event);
    if (event.type !== "status") return;
    if ("running" in event.status || event.status.approvals) announceActivity(session.transcript.state);
    if (event.status.running !== false) return;
    for (const method of ["projects.status", "trust.status"] as const) context.announce({ type: "stale", method });
    sessions.trim();
  }

  /** By this process or another. What fails here is reported when the conversation is next used. */
  function onStoreChanged(id: string): void {
    for (const method of ["conversations.list", "history.overview"] as const)
      context.announce({ type: "stale", method });
    if (sessions.isWatched(id)) sessions.view(id).catch(() => {});
    relocation.closeMoved().catch(() => {});
  }

  function announceActivity({ id, project, running, outcome, approvals }: ConversationState): void {
    activity.announce({ id, project, running, outcome, waiting: approvals.map(({ tool }) => tool) });
  }

  const methods: Handlers<Exclude<keyof typeof conversationMethods, "conversations.list">> = {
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
    "conversations.stop": ({ id }) => sessions.stop(id),
    "conversations.image": async ({ id, imageId }) => (await sessions.view(id)).transcript.images.base64(imageId),
    "conversations.artifact": async ({ id, url, offset }) => {
      const path = (await sessions.view(id)).scope.artifacts.resolve(url);
      if (!path) throw new UsageError(`${url} is not an artifact.`);
      return readPage(path, offset);
    },
    "commands.list": async ({ project }) =>
      (await listCommands(parts.commands, project)).map(({ run: _run, ...summary }) => summary),
    "approvals.answer": async ({ id, approvalId, answer }) => {
      const { conversation, project } = await use(id);
      await conversation.answer(approvalId, answer, (grants) =>
        saveGrants(context.settings, projectOf(context.home, project), grants),
      );
    },
  };

  const source: TopicSource<"conversation"> = async (id, emit) => {
    const subscription = await sessions.source(id, emit);
    keeper.markRead(id);
    return subscription;
  };

  return {
    methods: { ...methods, ...createSteering(parts, use), ...history.methods, ...relocation.methods },
    source,
    sessions,
    activity: activity.source,
    beforeLeaving: history.beforeLeaving,
    // In the background, so that a window never waits for the list. If this fails, "Locate folder" is still offered.
    recognise: (project: string) => void relocation.recognise(project).catch(() => {}),
    refresh: () => {
      for (const session of sessions.all()) session.refresh();
    },
    async close() {
      store.catalog.unwatch();
      await sessions.close();
      await keeper.close();
    },
  };
}
