import { before, moveTo } from "../agent/branches.ts";
import { missingResults } from "../agent/recovery.ts";
import { attachedTo } from "../protocol/attachments.ts";
import type { Entry, NewEntry } from "../protocol/entries.ts";
import type { steeringMethods } from "../protocol/methods/conversations.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import { forkConversation } from "../storage/conversations/copy.ts";
import { placeEntry } from "../storage/conversations/log.ts";
import { historyFile } from "./change-files.ts";
import { storedChoices } from "./choices.ts";
import type { Session, SessionParts } from "./session.ts";

/** The ways to change a conversation's course: its queue, its versions and forks. */
export function createSteering(
  { store }: SessionParts,
  use: (id: string) => Promise<Session>,
): Handlers<keyof typeof steeringMethods> {
  return {
    async "queue.edit"({ id, messageId, text }) {
      const session = await use(id);
      const { inbox } = session.conversation;
      await session.compose(
        text,
        () => attachedTo(inbox.find(messageId).content),
        (content) => inbox.replace({ ...inbox.find(messageId), content }),
      );
    },
    async "queue.remove"({ id, messageId }) {
      const { inbox } = (await use(id)).conversation;
      inbox.remove(inbox.find(messageId).id);
    },
    "queue.send": async ({ id, messageId }) => (await use(id)).conversation.sendQueued(messageId),

    async "conversations.resend"({ id, entryId, text }) {
      const session = await use(id);
      const original = session.transcript.state.entries.find((entry) => entry.id === entryId);
      await session.compose(
        text,
        () => attachedTo(original?.type === "user" ? original.content : []),
        (content) => session.conversation.send(content, { replaces: entryId }),
      );
    },
    "conversations.switch": async ({ id, leafId }) =>
      (await use(id)).conversation.revise(async (transcript) =>
        moveTo(transcript, (await transcript.log.read(leafId)).branch),
      ),
    async "conversations.fork"({ id, before: messageId }) {
      const { project } = await use(id);
      const { branch } = await store.logOf(id).read();
      const kept = (messageId ? before(branch, messageId) : branch).filter(({ type }) => type !== "choices");
      const added = [...missingResults(kept, "The conversation was forked"), ...choicesForFork(branch)];
      const entries = [...kept, ...added.map((draft) => placeEntry(draft, null))];
      const turns = new Set(kept.flatMap(({ type, at }) => (type === "user" ? at : [])));
      const { forkHistory } = await import("../checkpoints/history.ts");
      const forked = await forkConversation(store, { id, project }, entries, (directory) =>
        forkHistory(historyFile(store.directoryOf(id)), historyFile(directory), turns),
      );
      store.touch(forked);
      return { id: forked };
    },
  };
}

/** A fork goes on as its source does now, except that `auto` has to be picked anew. */
function choicesForFork(source: readonly Entry[]): NewEntry<"choices">[] {
  return source.some(({ type }) => type === "choices") ? [{ type: "choices", ...storedChoices(source, false) }] : [];
}
