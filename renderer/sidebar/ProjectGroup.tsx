import { ChevronRight, Plus, X } from "lucide-react";
import type { ConversationSummary } from "../../main/protocol/methods/conversations.ts";
import { closeProject, select } from "../app/navigation.ts";
import { IconButton } from "../ui/controls.tsx";
import { useNow } from "../ui/time.ts";
import { showError } from "../ui/toasts.tsx";
import { ConversationRow } from "./ConversationRow.tsx";
import { type Group, showMore, toggleProject } from "./overview.ts";
import styles from "./Sidebar.module.css";

interface ProjectGroupProps extends Group {
  /** Null for this project's new conversation; absent while another project is in view. */
  selectedId?: string | null;
}

export function ProjectGroup({ project, conversations, expanded, older, archived, selectedId }: ProjectGroupProps) {
  const { path, name } = project;
  const now = useNow(60_000);
  const row = (each: ConversationSummary) => (
    <ConversationRow key={each.id} conversation={each} isSelected={each.id === selectedId} now={now} />
  );

  return (
    <div className={styles.group}>
      <div className={styles.heading}>
        <button
          type="button"
          className={styles.project}
          title={path}
          data-stop=""
          aria-expanded={expanded}
          onClick={() => toggleProject(path)}
        >
          <ChevronRight />
          <span className={styles.label}>{name}</span>
        </button>
        <IconButton label={`Close ${name}`} onClick={() => closeProject(path).catch(showError)}>
          <X />
        </IconButton>
        <IconButton label={`Start in ${name}`} title="New conversation" onClick={() => select(path, null)}>
          <Plus />
        </IconButton>
      </div>
      {(selectedId === null || (expanded && conversations.length === 0)) && (
        <button
          type="button"
          className={styles.row}
          data-stop=""
          aria-current={selectedId === null}
          onClick={() => select(path, null)}
        >
          <span className={styles.label}>Start a conversation</span>
        </button>
      )}
      {conversations.filter((each) => !each.archived).map(row)}
      {expanded && <More label="Show older" amount={older} onClick={() => showMore(path, "limit")} />}
      {conversations.filter((each) => each.archived).map(row)}
      {expanded && <More label="Show archived" amount={archived} onClick={() => showMore(path, "archivedLimit")} />}
    </div>
  );
}

function More({ label, amount, onClick }: { label: string; amount: number; onClick(): void }) {
  if (amount === 0) return null;
  return (
    <button type="button" className={`${styles.row} ${styles.more}`} data-stop="" onClick={onClick}>
      <span className={styles.label}>{label}</span> {amount.toLocaleString()}
    </button>
  );
}
