import type { ConversationSummary } from "../../main/protocol/methods/conversations.ts";
import { sidebarOpen } from "../app/layout.ts";
import { selection, startConversation } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { createStore } from "../ui/store.ts";
import { showError } from "../ui/toasts.tsx";
import { leaveConversation } from "../worktrees/removal.ts";

export const renamingId = createStore<string | null>(null);
export const askedToDelete = createStore<ConversationSummary | null>(null);
export const openMenu = createStore<{ conversation: ConversationSummary; row: HTMLElement } | null>(null);

export function leaveIfInView(id: string): void {
  if (selection.get()?.conversationId === id) startConversation();
}

export function rename({ id }: ConversationSummary): void {
  sidebarOpen.set(true);
  renamingId.set(id);
}

export function togglePin({ id, pinned }: ConversationSummary): void {
  request("history.pin", { id, pinned: !pinned }).catch(showError);
}

export function toggleArchive({ id, archived }: ConversationSummary): void {
  const toggle = () =>
    request("history.archive", { id, archived: !archived }).then(() => archived || leaveIfInView(id));
  (archived ? toggle() : leaveConversation(id, "Archive and remove", toggle)).catch(showError);
}

export function exportMarkdown({ id }: ConversationSummary): void {
  request("history.markdown", { id })
    .then((file) => request("desktop.saveText", file))
    .catch(showError);
}
