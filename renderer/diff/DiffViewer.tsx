import { Columns2, Rows2 } from "lucide-react";
import type { PointerEvent } from "react";
import type { DiffView, HunkRef } from "../../main/protocol/views/diff.ts";
import { IconButton } from "../ui/controls.tsx";
import { useStore } from "../ui/store.ts";
import styles from "./DiffViewer.module.css";
import { FileChanges } from "./FileChanges.tsx";
import { diffLayout, type Layout } from "./layout.ts";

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
          actions={file.status === "modified" && <LayoutSwitch layout={layout} />}
        />
      ))}
    </div>
  );
}

function LayoutSwitch({ layout }: { layout: Layout }) {
  return (
    <>
      <IconButton label="Unified view" aria-pressed={layout === "unified"} onClick={() => diffLayout.set("unified")}>
        <Rows2 />
      </IconButton>
      <IconButton label="Split view" aria-pressed={layout === "split"} onClick={() => diffLayout.set("split")}>
        <Columns2 />
      </IconButton>
    </>
  );
}

/** A selection in the split layout stays on the side where it began, so that a copy holds one version. */
function selectOneSide({ target, currentTarget }: PointerEvent<HTMLElement>) {
  currentTarget.dataset.selecting = (target as Element).closest<HTMLElement>("[data-shows]")?.dataset.shows ?? "both";
}
