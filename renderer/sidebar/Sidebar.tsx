import { FolderPlus, Settings, SquarePen } from "lucide-react";
import { useMemo } from "react";
import { useHints } from "../app/chords.ts";
import { pickFolders, selection, startConversation } from "../app/navigation.ts";
import { useHostQuery } from "../host/queries.ts";
import { openSettings } from "../settings/open.ts";
import { Button, IconButton } from "../ui/controls.tsx";
import { Callout } from "../ui/feedback.tsx";
import { useStore } from "../ui/store.ts";
import { ProjectGroup } from "./ProjectGroup.tsx";
import styles from "./Sidebar.module.css";

export function Sidebar() {
  const hint = useHints();
  const selected = useStore(selection);
  const projects = useHostQuery("projects.list", {});
  const conversations = useHostQuery("conversations.list", {});
  const byProject = useMemo(() => Map.groupBy(conversations.data ?? [], (each) => each.project), [conversations.data]);
  const error = projects.error ?? conversations.error;

  return (
    <>
      <div className={styles.top}>
        <span className={styles.brand}>Belay</span>
        <IconButton label="Open folder" title={hint("Open folder", "openFolder")} onClick={pickFolders}>
          <FolderPlus />
        </IconButton>
        <IconButton
          label="New conversation"
          title={hint("New conversation", "newConversation")}
          disabled={!selected}
          onClick={startConversation}
        >
          <SquarePen />
        </IconButton>
      </div>
      <div className={styles.projects}>
        {error && <Callout level="error">{error.message}</Callout>}
        {projects.data?.length === 0 && <p className={styles.hint}>Folders that you open appear here.</p>}
        {projects.data?.map((project) => (
          <ProjectGroup
            key={project.path}
            project={project}
            conversations={byProject.get(project.path) ?? []}
            selectedId={selected?.project === project.path ? selected.conversationId : undefined}
          />
        ))}
      </div>
      <div className={styles.bottom}>
        <Button variant="quiet" title={hint("Settings", "openSettings")} onClick={() => openSettings()}>
          <Settings /> Settings
        </Button>
      </div>
    </>
  );
}
