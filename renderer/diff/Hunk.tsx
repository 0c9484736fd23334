import { useMemo } from "react";
import type { DiffHunk } from "../../main/protocol/views/diff.ts";
import { Lazy } from "../highlight/Lazy.tsx";
import type { Language } from "../highlight/languages.ts";
import styles from "./DiffViewer.module.css";
import { HunkLines } from "./HunkLines.tsx";
import type { Layout } from "./layout.ts";
import { rowsOf, subtleChange } from "./rows.ts";

interface HunkProps {
  hunk: DiffHunk;
  /** Says which hunk of which file this is. */
  name: string;
  layout: Layout;
  language: Language | undefined;
  eager: boolean;
  rejected: boolean;
  onRejectedChange: ((rejected: boolean) => void) | undefined;
}

export function Hunk({ hunk, name, layout, language, eager, rejected, onRejectedChange }: HunkProps) {
  const rows = useMemo(() => rowsOf(hunk), [hunk]);
  const note = useMemo(() => subtleChange(rows.lines), [rows]);
  const place = useMemo(() => placeOf(hunk), [hunk]);
  return (
    <div data-rejected={rejected}>
      <div className={styles.hunkHeader}>
        {onRejectedChange ? (
          <label>
            <input
              type="checkbox"
              aria-label={`Apply ${name}`}
              checked={!rejected}
              onChange={(event) => onRejectedChange(!event.target.checked)}
            />
            {place}
          </label>
        ) : (
          place
        )}
        {note && <span className={styles.note}>{note}</span>}
        {hunk.finalNewline && <span className={styles.note}>Final newline {hunk.finalNewline}</span>}
        {rejected && <span className={styles.note}>Left out</span>}
      </div>
      <div className={styles.lines}>
        <Lazy lines={hunk.lines.length} eager={eager}>
          {() => <HunkLines rows={rows} layout={layout} language={language} />}
        </Lazy>
      </div>
    </div>
  );
}

/** Where the hunk stands in the new version, or in the old one when nothing of it remains. */
function placeOf({ oldStart, newStart, lines }: DiffHunk): string {
  const remaining = lines.filter((line) => !line.startsWith("-")).length;
  const [start, count] = remaining > 0 ? [newStart, remaining] : [oldStart, lines.length];
  return count > 1 ? `Lines ${start}–${start + count - 1}` : `Line ${start}`;
}
