import { Menu } from "@base-ui/react/menu";
import { Archive, ArchiveRestore, Download, Pencil, Pin, PinOff, Trash2 } from "lucide-react";
import type { ConversationSummary } from "../../main/protocol/methods/conversations.ts";
import popup from "../ui/popup.module.css";
import { askedToDelete, exportMarkdown, openMenu, rename, toggleArchive, togglePin } from "./commands.ts";
import styles from "./Sidebar.module.css";

export function ConversationMenu({ conversation, row }: { conversation: ConversationSummary; row: HTMLElement }) {
  const { pinned, archived } = conversation;
  const items = [
    { label: "Rename", Icon: Pencil, run: rename },
    { label: pinned ? "Unpin" : "Pin", Icon: pinned ? PinOff : Pin, run: togglePin },
    { label: "Export as Markdown…", Icon: Download, run: exportMarkdown },
    { label: archived ? "Unarchive" : "Archive", Icon: archived ? ArchiveRestore : Archive, run: toggleArchive },
    { label: "Delete…", Icon: Trash2, run: askedToDelete.set },
  ];

  function close() {
    openMenu.set(null);
    row.focus();
  }

  return (
    <Menu.Root open onOpenChange={close}>
      <Menu.Portal>
        <Menu.Positioner className={popup.positioner} anchor={row} side="right" align="start" sideOffset={4}>
          <Menu.Popup
            aria-label="Conversation"
            finalFocus={false}
            className={`${popup.popup} ${popup.list} ${styles.menu}`}
          >
            {items.map(({ label, Icon, run }) => (
              <Menu.Item key={label} className={popup.item} onClick={() => run(conversation)}>
                <Icon /> {label}
              </Menu.Item>
            ))}
          </Menu.Popup>
        </Menu.Positioner>
      </Menu.Portal>
    </Menu.Root>
  );
}
