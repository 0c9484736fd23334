import { Archive, CircleAlert, Ellipsis, Pin } from "lucide-react";
import { type KeyboardEvent, type MouseEvent, useRef } from "react";
import type { ConversationSummary } from "../../main/protocol/methods/conversations.ts";
import { LONGEST_NAME } from "../../main/protocol/methods/history.ts";
import { focusComposer, select } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { IconButton, Input } from "../ui/controls.tsx";
import { Spinner } from "../ui/feedback.tsx";
import { isComposing } from "../ui/keys.ts";
import { useStore } from "../ui/store.ts";
import { formatAge } from "../ui/time.ts";
import { showError } from "../ui/toasts.tsx";
import { askedToDelete, openMenu, rename, renamingId } from "./commands.ts";
import styles from "./Sidebar.module.css";

interface ConversationRowProps {
  conversation: ConversationSummary;
  isSelected: boolean;
  now: number;
}

export function ConversationRow({ conversation, isSelected, now }: ConversationRowProps) {
  const { id, project, title, pinned, archived, unread } = conversation;
  const row = useRef<HTMLButtonElement>(null);
  const hasMenu = useStore(openMenu)?.conversation.id === id;
  if (useStore(renamingId) === id) return <NameField id={id} title={title} />;

  function showMenu(event: MouseEvent) {
    event.preventDefault();
    if (row.current) openMenu.set({ conversation, row: row.current });
  }

  return (
    <div className={styles.conversation} data-menu={hasMenu}>
      <button
        ref={row}
        type="button"
        className={styles.row}
        title={title}
        data-stop={id}
        data-unread={unread}
        aria-current={isSelected}
        onClick={() => select(project, id)}
        onDoubleClick={() => rename(conversation)}
        onContextMenu={showMenu}
        onKeyDown={({ key }) => key === "Delete" && askedToDelete.set(conversation)}
      >
        {archived && <Archive className={styles.badge} role="img" aria-label="Archived" />}
        {pinned && !archived && <Pin className={styles.badge} role="img" aria-label="Pinned" />}
        <span className={styles.label}>{title}</span>
        <span className={styles.mark}>{markOf(conversation, now)}</span>
      </button>
      <IconButton label="More actions" aria-haspopup="menu" className={styles.actions} onClick={showMenu}>
        <Ellipsis />
      </IconButton>
    </div>
  );
}

function markOf({ activity, unread, updatedAt }: ConversationSummary, now: number) {
  if (activity === "running") return <Spinner label="Running" />;
  if (activity === "needsYou") return <span className={styles.needsYou}>Needs you</span>;
  if (activity === "failed") return <CircleAlert className={styles.failed} role="img" aria-label="Failed" />;
  return unread ? <span className={styles.unread} role="img" aria-label="Unread" /> : formatAge(now - updatedAt);
}

function NameField({ id, title }: { id: string; title: string }) {
  function finish(name: string) {
    // Leaving the page blurs the field, after Enter or Escape has already decided.
    if (renamingId.get() !== id) return;
    renamingId.set(null);
    if (name !== title) request("history.rename", { id, name }).catch(showError);
  }

  function onKeyDown(event: KeyboardEvent<HTMLInputElement>) {
    if (isComposing(event.nativeEvent) || (event.key !== "Enter" && event.key !== "Escape")) return;
    event.preventDefault();
    finish(event.key === "Enter" ? event.currentTarget.value : title);
    focusComposer();
  }

  return (
    <Input
      autoFocus
      aria-label="Conversation name"
      placeholder="Automatic title"
      className={styles.name}
      defaultValue={title}
      maxLength={LONGEST_NAME}
      onFocus={(event) => event.target.select()}
      onBlur={(event) => finish(event.target.value)}
      onKeyDown={onKeyDown}
    />
  );
}
