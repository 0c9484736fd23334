import { BookOpen, GitBranch, PanelLeft, SquareTerminal } from "lucide-react";
import { memo, useEffect, useMemo } from "react";
import type { Entry } from "../../main/protocol/entries.ts";
import { ChangesButton } from "../changes/ChangesButton.tsx";
import { Kernels } from "../eval/Kernels.tsx";
import { useHostQuery } from "../host/queries.ts";
import { McpStatus } from "../mcp/McpStatus.tsx";
import { useOverview } from "../sidebar/overview.ts";
import { RunningJobs } from "../terminal/RunningJobs.tsx";
import { IconButton } from "../ui/controls.tsx";
import { baseName } from "../ui/paths.ts";
import { useStore } from "../ui/store.ts";
import { useWorktree } from "../worktrees/queries.ts";
import { WorktreeControls } from "../worktrees/WorktreeControls.tsx";
import { useHints } from "./chords.ts";
import styles from "./Header.module.css";
import { sidebarOpen, terminalOpen, toggleSidebar, toggleTerminal } from "./layout.ts";
import type { Selection } from "./navigation.ts";

interface HeaderProps extends Selection {
  folder?: string;
  entries?: Entry[];
}

export const Header = memo(function Header({ project, folder = project, conversationId, entries }: HeaderProps) {
  const name = baseName(project);
  const hint = useHints();
  const branch = useHostQuery("projects.status", { path: folder }).data?.branch;
  const worktree = useWorktree(folder);
  const summary = useOverview().selected;
  const instructions = useMemo(() => entries?.findLast((entry) => entry.type === "setup")?.instructionFiles, [entries]);

  useEffect(() => {
    document.title = `${name} – Belay`;
    return () => {
      document.title = "Belay";
    };
  }, [name]);

  return (
    <header className={styles.header}>
      <IconButton
        label="Sidebar"
        title={hint("Sidebar", "toggleSidebar")}
        aria-expanded={useStore(sidebarOpen)}
        onClick={toggleSidebar}
      >
        <PanelLeft />
      </IconButton>
      <h1 className={styles.title}>
        <span className={styles.project} title={project}>
          {name}
        </span>
        <span className={styles.slash}>/</span>
        <span>{conversationId ? summary?.title : "New conversation"}</span>
      </h1>
      <RunningJobs project={folder} />
      {conversationId && <Kernels conversationId={conversationId} />}
      {instructions && instructions.length > 0 && (
        <span
          className={`${styles.fact} ${styles.instructions}`}
          title={`Instructions loaded:\n${instructions.join("\n")}`}
        >
          <BookOpen />
          <span>{[...new Set(instructions.map(baseName))].join(", ")}</span>
        </span>
      )}
      {branch && (
        <span className={styles.fact} title={`Branch ${branch}`}>
          <GitBranch />
          <span>{branch}</span>
        </span>
      )}
      {folder && <ChangesButton project={folder} step={entries?.findLast(({ type }) => type === "result")?.id} />}
      {conversationId && worktree?.state === "present" && (
        <WorktreeControls worktree={worktree} conversationId={conversationId} title={summary?.title ?? ""} />
      )}
      <McpStatus project={folder} />
      <IconButton
        label="Terminal"
        title={hint("Terminal", "toggleTerminal")}
        aria-pressed={useStore(terminalOpen)}
        onClick={toggleTerminal}
      >
        <SquareTerminal />
      </IconButton>
    </header>
  );
});
