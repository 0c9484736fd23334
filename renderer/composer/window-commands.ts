import { parseCommand, WINDOW_COMMANDS, type WindowCommand } from "../../main/protocol/commands.ts";
import { type Selection, select } from "../app/navigation.ts";
import { isQuickPrompt } from "../app/page.ts";
import { request } from "../host/client.ts";
import { openConversationSearch } from "../search/open.ts";
import { openSettings } from "../settings/open.ts";
import { undoRequest } from "../undo/open.ts";
import { appendToDraft } from "./drafts.ts";

/** What follows `/new` or `/fork` waits in the box there. */
function goTo(target: Selection, text: string): void {
  if (text) appendToDraft(target, text);
  select(target.project, target.conversationId);
}

const HANDLERS: Record<WindowCommand, (target: Selection, argument: string) => unknown> = {
  new: ({ project }, text) => goTo({ project, conversationId: null }, text),
  resume: (_, query) =>
    isQuickPrompt ? request("desktop.showMain", { action: "searchConversations" }) : openConversationSearch(query),
  async fork({ project, conversationId: id }, text) {
    if (id === null) throw new Error("There is nothing to fork yet.");
    goTo({ project, conversationId: (await request("conversations.fork", { id })).id }, text);
  },
  undo({ conversationId: id }) {
    if (id === null) throw new Error("There is nothing to undo yet.");
    undoRequest.set({ id });
  },
  ssh: () => openSettings("ssh"),
  settings: () => openSettings(),
};

/** Undefined for text that the host is to read. */
export function windowCommandIn(text: string): ((target: Selection) => unknown) | undefined {
  const { name = "", argument = "" } = parseCommand(text) ?? {};
  const wanted = name.toLowerCase();
  if (!Object.hasOwn(WINDOW_COMMANDS, wanted)) return undefined;
  return (target) => HANDLERS[wanted as WindowCommand](target, argument);
}
