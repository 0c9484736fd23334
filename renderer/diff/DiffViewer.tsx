import type { DiffView, HunkRef } from "../../main/protocol/views/diff.ts";
import { useStore } from "../ui/store.ts";
import styles from "./DiffViewer.module.css";
import { FileChanges } from "./FileChanges.tsx";
import { LayoutSwitch } from "./LayoutSwitch.tsx";
import { diffLayout, selectOneSide } from "./layout.ts";

const EAGER_FILES = 3;

interface DiffViewerProps {
  view: DiffView;
  rejected?: readonly HunkRef[] | undefined;
  /** When given, each hunk has a tick box. */
  onRejectedChange?: ((rejected: HunkRef[]) => void) | undefined;
}

/** Scrolls beyond the height in the CSS variable `--diff-height`. */
export function DiffViewer({ view, rejected = [], onRejectedChange }: DiffViewerProps) {
  const layout = useStore(diffLayout);

  function setRejected(file: number, hunk: number, isRejected: boolean) {
    const others = rejected.filter((ref) => ref.file !== file || ref.hunk !== hunk);
    onRejectedChange?.(isRejected ? [...others, { file, hunk }] : others);
  }

  return (
    <div className={styles.viewer} onPointerDown={selectOneSide}>
      {view.files.map((file, index) => (
        <FileChanges
          key={file.path}
          file={file}
          layout={layout}
          eager={index < EAGER_FILES}
          isRejected={(hunk) => rejected.some((ref) => ref.file === index && ref.hunk === hunk)}
          onRejectedChange={onRejectedChange && ((hunk, isRejected) => setRejected(index, hunk, isRejected))}
          actions={file.status === "modified" && <LayoutSwitch />}
        />
      ))}
    </div>
  );
}
