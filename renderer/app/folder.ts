import { useState } from "react";
import type { ConversationState } from "../../main/protocol/conversation.ts";
import type { Selection } from "./navigation.ts";

/** Where the conversation in view works: its project, or its worktree. While one loads, the last folder stays. */
export function useFolder({ project, conversationId }: Selection, state?: ConversationState, error?: string) {
  const known = conversationId === null || error ? project : state?.project;
  const [last, setLast] = useState(known);
  if (known !== undefined && known !== last) setLast(known);
  return known ?? last;
}
