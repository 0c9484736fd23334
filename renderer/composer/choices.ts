import { useCallback, useState } from "react";
import type { ConversationState } from "../../main/protocol/conversation.ts";
import type { Selection } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { useHostQuery } from "../host/queries.ts";
import { showError } from "../ui/toasts.tsx";
import type { Choices } from "./send.ts";

/** The model and approval mode in force. Until a conversation exists, the page holds what was picked for it. */
export function useChoices({ project, conversationId }: Selection, state?: ConversationState) {
  const defaults = useHostQuery("conversations.defaults", { project }).data;
  const [picked, setPicked] = useState<Choices & { project: string }>();
  // A pick is for one conversation: "auto" must not carry over to the next one, or to another project.
  if (picked && (conversationId !== null || picked.project !== project)) setPicked(undefined);

  const onChoose = useCallback(
    (choices: Choices) => {
      if (conversationId === null) setPicked((earlier) => ({ ...earlier, ...choices, project }));
      else request("conversations.configure", { id: conversationId, ...choices }).catch(showError);
    },
    [project, conversationId],
  );

  const { model, approvalMode, planning, effort } =
    (conversationId === null ? { ...defaults, ...picked } : state) ?? {};
  return { model, approvalMode, planning, effort, onChoose };
}
