import type { ConversationState } from "../../main/protocol/conversation.ts";
import type { EntryOf } from "../../main/protocol/entries.ts";
import { redraft } from "../composer/attaching.ts";
import { draftOf, EMPTY_DRAFT, isBlank } from "../composer/drafts.ts";

/** By conversation, what the last rewind put in an empty box. */
const returned = new Map<string, unknown>();

export async function returnPrompt({ id, project }: ConversationState, { content }: EntryOf<"user">): Promise<void> {
  const target = { project, conversationId: id };
  const wasBlank = isBlank(draftOf(target).get());
  await redraft(target, id, content);
  if (wasBlank) returned.set(id, draftOf(target).get());
}

/** After a redo the message is back in the conversation. A draft that the user has touched stays in the box. */
export function withdrawPrompt({ id, project }: ConversationState): void {
  const target = { project, conversationId: id };
  if (draftOf(target).get() === returned.get(id)) draftOf(target).set(EMPTY_DRAFT);
  returned.delete(id);
}
