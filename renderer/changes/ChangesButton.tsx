import { FileDiff } from "lucide-react";
import { count } from "../../main/protocol/text.ts";
import { useHints } from "../app/chords.ts";
import { changesOpen, toggleChanges } from "../app/layout.ts";
import { Button } from "../ui/controls.tsx";
import { useStore } from "../ui/store.ts";
import styles from "./ChangesButton.module.css";
import { useFreshChanges, useUncommitted } from "./uncommitted.ts";

/** Opens the pane, and counts the uncommitted files. `step` changes whenever the agent may have changed one. */
export function ChangesButton({ project, step }: { project: string; step: unknown }) {
  const dirty = useUncommitted(project).list?.files.length ?? 0;
  const label = dirty > 0 ? `Changes: ${count(dirty, "uncommitted file", "uncommitted files")}` : "Changes";
  useFreshChanges(step);
  return (
    <Button
      variant="quiet"
      className={styles.button}
      aria-label={label}
      title={useHints()(label, "toggleChanges")}
      aria-pressed={useStore(changesOpen)}
      onClick={toggleChanges}
    >
      <FileDiff />
      {dirty > 0 && dirty.toLocaleString()}
    </Button>
  );
}
