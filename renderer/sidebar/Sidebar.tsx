import { FolderPlus, Search, Settings, SquarePen } from "lucide-react";
import type { KeyboardEvent } from "react";
import { useHints } from "../app/chords.ts";
import { pickFolders, selection, startConversation } from "../app/navigation.ts";
import { openConversationSearch } from "../search/open.ts";
import { openSettings } from "../settings/open.ts";
import { Button, IconButton } from "../ui/controls.tsx";
import { Callout } from "../ui/feedback.tsx";
import { useStore } from "../ui/store.ts";
import { useOverview } from "./overview.ts";
import { ProjectGroup } from "./ProjectGroup.tsx";
import styles from "./Sidebar.module.css";

export function Sidebar() {
  const hint = useHints();
  const selected = useStore(selection);
  const { groups, error } = useOverview();

  return (
    <>
      <div className={styles.top}>
        <span className={styles.brand}>Belay</span>
        <IconButton
          label="Search conversations"
          title={hint("Search conversations", "searchConversations")}
          onClick={() => openConversationSearch()}
        >
          <Search />
        </IconButton>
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
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it only moves the focus among the buttons in it */}
      <div className={styles.projects} onKeyDown={moveFocus}>
        {error && <Callout level="error">{error.message}</Callout>}
        {groups?.length === 0 && <p className={styles.hint}>Folders that you open appear here.</p>}
        {groups?.map((group) => (
          <ProjectGroup
            key={group.project.path}
            {...group}
            selectedId={selected?.project === group.project.path ? selected.conversationId : undefined}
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

function moveFocus(event: KeyboardEvent<HTMLElement>): void {
  const stops = [...event.currentTarget.querySelectorAll<HTMLElement>("[data-stop]")];
  const at = stops.indexOf(event.target as HTMLElement);
  const next = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: stops.length - 1 }[event.key];
  if (at === -1 || next === undefined) return;
  event.preventDefault();
  stops[next]?.focus();
}
