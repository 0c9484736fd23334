import { ChevronRight, CircleAlert, Plus, X } from "lucide-react";
import { useMemo, useState } from "react";
import type { ConversationSummary } from "../../main/protocol/methods/conversations.ts";
import type { Project } from "../../main/protocol/methods/projects.ts";
import { closeProject, select } from "../app/navigation.ts";
import { IconButton } from "../ui/controls.tsx";
import { Spinner } from "../ui/feedback.tsx";
import { savedValue, useStore } from "../ui/store.ts";
import { formatAge, useNow } from "../ui/time.ts";
import { showError } from "../ui/toasts.tsx";
import styles from "./Sidebar.module.css";

const FIRST_SHOWN = 8;
const MORE_SHOWN = 40;

interface ProjectGroupProps {
  project: Project;
  conversations: ConversationSummary[];
  /** Null for this project's new conversation; absent while another project is in view. */
  selectedId?: string | null;
}

export function ProjectGroup({ project, conversations, selectedId }: ProjectGroupProps) {
  const { path, name } = project;
  const expansion = useMemo(() => savedValue(`expanded.${path}`, true), [path]);
  const expanded = useStore(expansion);
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const now = useNow(60_000);
  // Folding never hides the conversation in view, nor one that is at work or waiting.
  const shown = conversations.filter(
    ({ id, activity }, index) =>
      (expanded && index < limit) || id === selectedId || activity === "running" || activity === "needsYou",
  );

  return (
    <div className={styles.group}>
      <div className={styles.heading}>
        <button
          type="button"
          className={styles.project}
          title={path}
          aria-expanded={expanded}
          onClick={() => expansion.set(!expanded)}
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
          aria-current={selectedId === null}
          onClick={() => select(path, null)}
        >
          <span className={styles.label}>Start a conversation</span>
        </button>
      )}
      {shown.map(({ id, title, activity, updatedAt }) => (
        <button
          key={id}
          type="button"
          className={styles.row}
          title={title}
          aria-current={id === selectedId}
          onClick={() => select(path, id)}
        >
          <span className={styles.label}>{title}</span>
          <span className={styles.mark}>{activity === "idle" ? formatAge(now - updatedAt) : MARKS[activity]}</span>
        </button>
      ))}
      {expanded && shown.length < conversations.length && (
        <button type="button" className={`${styles.row} ${styles.more}`} onClick={() => setLimit(limit + MORE_SHOWN)}>
          Show older
        </button>
      )}
    </div>
  );
}

const MARKS = {
  running: <Spinner label="Running" />,
  needsYou: <span className={styles.needsYou}>Needs you</span>,
  failed: <CircleAlert className={styles.failed} role="img" aria-label="Failed" />,
};
