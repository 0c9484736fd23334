import { ChevronDown, Folder, Maximize2, Power, SquarePen, X } from "lucide-react";
import { useHints } from "../app/chords.ts";
import { type Selection, startConversation } from "../app/navigation.ts";
import { reach } from "../app/shell.ts";
import { runAction } from "../app/shortcuts.ts";
import { useHostQuery } from "../host/queries.ts";
import { Button, IconButton } from "../ui/controls.tsx";
import { baseName } from "../ui/paths.ts";
import { useStore } from "../ui/store.ts";
import { hide, moveToMain } from "./leaving.ts";
import styles from "./QuickPrompt.module.css";

export function QuickBar({ selected, onPickProject }: { selected: Selection | null; onPickProject(): void }) {
  const hint = useHints();
  const branch = useHostQuery("projects.status", { path: selected?.project ?? "" }, selected !== null).data?.branch;
  const lacksTray = useStore(reach)?.tray === false;
  return (
    <header className={styles.bar}>
      {selected && (
        <Button
          variant="quiet"
          className={styles.project}
          aria-label={`Project: ${baseName(selected.project)}`}
          title={hint(selected.project, "openPalette")}
          onClick={onPickProject}
        >
          <Folder />
          <span className={styles.name}>{baseName(selected.project)}</span>
          <ChevronDown />
        </Button>
      )}
      <span className={styles.branch}>{branch}</span>
      {selected?.conversationId && (
        <IconButton
          label="New conversation"
          title={hint("New conversation", "newConversation")}
          onClick={startConversation}
        >
          <SquarePen />
        </IconButton>
      )}
      <IconButton
        label="Open in the main window"
        title={hint("Open in the main window", "moveToMain")}
        onClick={moveToMain}
      >
        <Maximize2 />
      </IconButton>
      {lacksTray && (
        <IconButton
          label="Quit Belay"
          title={hint("No tray was found, so quit Belay here", "quit")}
          onClick={() => runAction("quit")}
        >
          <Power />
        </IconButton>
      )}
      <IconButton label="Hide" title={hint("Hide", "quickPrompt")} onClick={hide}>
        <X />
      </IconButton>
    </header>
  );
}
