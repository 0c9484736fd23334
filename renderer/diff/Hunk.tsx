import { type ReactNode, useMemo } from "react";
import type { DiffHunk } from "../../main/protocol/views/diff.ts";
import { Lazy } from "../highlight/Lazy.tsx";
import type { Language } from "../highlight/languages.ts";
import styles from "./DiffViewer.module.css";
import { HunkLines } from "./HunkLines.tsx";
import type { Layout } from "./layout.ts";
import { rowsOf, subtleChange } from "./rows.ts";

interface HunkProps {
  hunk: DiffHunk;
  layout: Layout;
  language: Language | undefined;
  eager: boolean;
  rejected?: boolean;
  /** Adds a tick box to the header. */
  tick?: { label: string; checked: boolean; onChange(checked: boolean): void };
  hidesWhitespace?: boolean;
  folded?: boolean;
  actions?: ReactNode;
}

export function Hunk({ hunk, layout, language, eager, rejected, tick, hidesWhitespace, folded, actions }: HunkProps) {
  const all = useMemo(() => rowsOf(hunk), [hunk]);
  const rows = useMemo(() => (hidesWhitespace ? rowsOf(hunk, true) : all), [hunk, all, hidesWhitespace]);
  const hidesSome = rows.lines.length < all.lines.length;
  const note = useMemo(() => subtleChange(all.lines), [all]) ?? (hidesSome && "Whitespace changes hidden");
  const showsLines = !folded && (!hidesSome || rows.lines.some(({ change }) => change !== "none"));
  const place = useMemo(() => placeOf(hunk), [hunk]);
  return (
    <div data-rejected={rejected}>
      <div className={styles.hunkHeader}>
        {tick ? (
          <label>
            <input
              type="checkbox"
              aria-label={tick.label}
              checked={tick.checked}
              onChange={(event) => tick.onChange(event.target.checked)}
            />
            {place}
          </label>
        ) : (
          place
        )}
        {note && <span className={styles.note}>{note}</span>}
        {hunk.finalNewline && <span className={styles.note}>Final newline {hunk.finalNewline}</span>}
        {rejected && <span className={styles.note}>Left out</span>}
        {actions && <span className={styles.actions}>{actions}</span>}
      </div>
      <div className={styles.lines}>
        {showsLines && (
          <Lazy lines={rows.lines.length} eager={eager}>
            {() => <HunkLines rows={rows} layout={layout} language={language} />}
          </Lazy>
        )}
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
