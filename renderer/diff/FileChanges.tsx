import { ChevronDown, ChevronRight, SquareArrowOutUpRight } from "lucide-react";
import { type CSSProperties, type ReactNode, useState } from "react";
import type { FileDiff } from "../../main/protocol/views/diff.ts";
import { openFile } from "../files/open.ts";
import { languageOf } from "../highlight/languages.ts";
import { Visible } from "../highlight/Visible.tsx";
import { IconButton } from "../ui/controls.tsx";
import styles from "./DiffViewer.module.css";
import { Hunk } from "./Hunk.tsx";
import { LineCounts } from "./LineCounts.tsx";
import type { Layout } from "./layout.ts";

const EAGER_HUNKS = 5;
const STATUS = { added: "New", deleted: "Deleted", modified: undefined };
const WITHOUT_LINES = { added: "An empty file.", deleted: "The file is removed.", modified: "No line changes." };

interface FileChangesProps {
  file: FileDiff;
  layout: Layout;
  /** Whether it is on screen from the start. */
  eager: boolean;
  isRejected(hunk: number): boolean;
  onRejectedChange: ((hunk: number, rejected: boolean) => void) | undefined;
  actions: ReactNode;
}

export function FileChanges({ file, layout, eager, isRejected, onRejectedChange, actions }: FileChangesProps) {
  const [open, setOpen] = useState(true);
  return (
    <section className={styles.file} aria-label={file.path} data-status={file.status} style={gutterOf(file)}>
      <header className={styles.fileHeader}>
        <button type="button" className={styles.path} aria-expanded={open} onClick={() => setOpen(!open)}>
          {open ? <ChevronDown /> : <ChevronRight />}
          <span>
            <Visible text={file.path} />
          </span>
        </button>
        {STATUS[file.status] && <span className={styles.status}>{STATUS[file.status]}</span>}
        <LineCounts added={file.added} removed={file.removed} />
        <span className={styles.actions}>
          {file.status !== "deleted" && !onRejectedChange && <OpenButton file={file} />}
          {actions}
        </span>
      </header>
      <div hidden={!open}>
        {file.hunks.map((hunk, index) => (
          <Hunk
            key={`${hunk.oldStart}:${hunk.newStart}`}
            hunk={hunk}
            layout={file.status === "modified" ? layout : "unified"}
            language={languageOf(file.path)}
            eager={eager && index < EAGER_HUNKS}
            rejected={isRejected(index)}
            tick={
              onRejectedChange && {
                label: `Apply change ${index + 1} of ${file.path}`,
                checked: !isRejected(index),
                onChange: (checked) => onRejectedChange(index, !checked),
              }
            }
          />
        ))}
        <Remark file={file} />
      </div>
    </section>
  );
}

export function Remark({ file }: { file: FileDiff }) {
  if (file.omittedLines) {
    return (
      <p className={styles.remark}>
        {file.omittedLines.toLocaleString()} more {file.omittedLines === 1 ? "line" : "lines"} of this diff, not kept
        with the conversation.
      </p>
    );
  }
  return file.hunks.length === 0 && <p className={styles.remark}>{WITHOUT_LINES[file.status]}</p>;
}

/** Makes room for the file's largest line number. */
export function gutterOf({ hunks }: FileDiff): CSSProperties {
  const last = hunks.at(-1);
  const largest = last ? Math.max(last.oldStart, last.newStart) + last.lines.length : 0;
  return { "--digits": Math.max(2, String(largest).length) } as CSSProperties;
}

function OpenButton({ file: { path, hunks } }: { file: FileDiff }) {
  const [first] = hunks;
  const line = first && Math.max(1, first.newStart + first.lines.findIndex((each) => !each.startsWith(" ")));
  return (
    <IconButton label="Open in editor" onClick={() => openFile({ path, line })}>
      <SquareArrowOutUpRight />
    </IconButton>
  );
}
