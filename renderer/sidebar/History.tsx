import { useEffect } from "react";
import { type ActionId, JUMP_ACTIONS } from "../../main/protocol/actions.ts";
import type { ConversationSummary } from "../../main/protocol/methods/conversations.ts";
import { select, selection, startConversation } from "../app/navigation.ts";
import { useAction } from "../app/shortcuts.ts";
import { openConversationSearch, searchQuery } from "../search/open.ts";
import { deferred } from "../ui/deferred.tsx";
import { useStore } from "../ui/store.ts";
import { askedToDelete, exportMarkdown, openMenu, rename, toggleArchive, togglePin } from "./commands.ts";
import { useOverview } from "./overview.ts";

const ConversationMenu = deferred(async () => (await import("./ConversationMenu.tsx")).ConversationMenu);
const DeleteDialog = deferred(async () => (await import("./DeleteDialog.tsx")).DeleteDialog);
const SearchDialog = deferred(async () => (await import("../search/SearchDialog.tsx")).SearchDialog);

/** The keys and popups for going between conversations and managing them. They work with the sidebar hidden too. */
export function History() {
  const { groups, selected } = useOverview();
  const rows = groups?.flatMap(({ conversations }) => conversations) ?? [];
  const menu = useStore(openMenu);
  const doomed = useStore(askedToDelete);
  const query = useStore(searchQuery);

  useAction("searchConversations", () => openConversationSearch());
  useAction("nextConversation", () => show(afterSelected(rows)[0]));
  useAction("previousConversation", () => show(afterSelected(rows).at(-1)));
  useAction("nextWaiting", () => {
    const others = afterSelected(rows);
    show(others.find(({ activity }) => activity === "needsYou") ?? others.find(({ unread }) => unread));
  });

  // The project of the conversation in view may have moved.
  const { id, project } = selected ?? {};
  useEffect(() => {
    if (id && project && selection.get()?.project !== project) select(project, id);
  }, [id, project]);

  return (
    <>
      {JUMP_ACTIONS.slice(0, rows.length).map((action, index) => (
        <Action key={action} id={action} run={() => show(rows[index])} />
      ))}
      {selected && <ActionsOnSelected selected={selected} rows={rows} />}
      {menu && <ConversationMenu {...menu} />}
      {doomed && <DeleteDialog {...doomed} />}
      {query !== null && <SearchDialog initialQuery={query} />}
    </>
  );
}

function ActionsOnSelected({ selected, rows }: { selected: ConversationSummary; rows: ConversationSummary[] }) {
  const focused = () => rows.find(({ id }) => id === document.activeElement?.getAttribute("data-stop"));
  useAction("closeConversation", startConversation);
  useAction("renameConversation", () => rename(focused() ?? selected));
  useAction("pinConversation", () => togglePin(selected));
  useAction("archiveConversation", () => toggleArchive(selected));
  useAction("exportConversation", () => exportMarkdown(selected));
  useAction("deleteConversation", () => askedToDelete.set(selected));
  return null;
}

function Action({ id, run }: { id: ActionId; run(): void }) {
  useAction(id, run);
  return null;
}

/** The other rows, from the one below the selected one round to the one above it. */
function afterSelected(rows: ConversationSummary[]): ConversationSummary[] {
  const at = rows.findIndex(({ id }) => id === selection.get()?.conversationId);
  return at === -1 ? rows : [...rows.slice(at + 1), ...rows.slice(0, at)];
}

function show(conversation: ConversationSummary | undefined): void {
  if (conversation) select(conversation.project, conversation.id);
}
