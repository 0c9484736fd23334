import type { ConversationState } from "../../main/protocol/conversation.ts";
import { draftOf, prependToDraft } from "../composer/drafts.ts";

/** By conversation, the text that the last rewind put in the box. */
const returned = new Map<string, string>();

export function returnPrompt({ id, project }: ConversationState, text: string): void {
  returned.set(id, text);
  prependToDraft({ project, conversationId: id }, text);
}

/** After a redo the message is back in the conversation. Text that the user has changed stays in the box. */
export function withdrawPrompt({ id, project }: ConversationState): void {
  const draft = draftOf({ project, conversationId: id });
  if (draft.get() === returned.get(id)) draft.set("");
  returned.delete(id);
}
