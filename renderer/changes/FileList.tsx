import { Check, MessageSquare } from "lucide-react";
import { type ComponentProps, useEffect, useMemo, useRef } from "react";
import { VList, type VListHandle } from "virtua";
import type { UncommittedFile } from "../../main/protocol/methods/git.ts";
import { count } from "../../main/protocol/text.ts";
import { LineCounts } from "../diff/LineCounts.tsx";
import { Visible } from "../highlight/Visible.tsx";
import { baseName } from "../ui/paths.ts";
import { SOURCE_NAMES, STATUS_NAMES } from "./files.ts";
import styles from "./list.module.css";
import { usePane } from "./pane.ts";
import { fileMark } from "./progress.ts";

const ROW_PIXELS = 26;

export function FileList() {
  const { review, picks } = usePane();
  const { files, index, marks } = review;
  const list = useRef<VListHandle>(null);
  useEffect(() => {
    list.current?.scrollToIndex(index, { align: "nearest" });
  }, [index]);
  const viewed = useMemo(() => files.filter((file) => marks.has(fileMark(file))).length, [files, marks]);
  const total = (side: "added" | "removed") => files.reduce((sum, file) => sum + file[side], 0);

  return (
    <nav aria-label="Changed files" className={styles.files}>
      <div className={styles.summary}>
        {picks && (
          <Tick
            aria-label="Commit all files"
            checked={picks.hasAll}
            some={picks.byPath.size > 0}
            onChange={picks.toggleAll}
          />
        )}
        <span>{count(files.length, "file", "files")}</span>
        <LineCounts added={total("added")} removed={total("removed")} />
        {viewed > 0 && <span className={styles.viewedCount}>{viewed} viewed</span>}
      </div>
      <VList
        ref={list}
        data={files}
        itemSize={ROW_PIXELS}
        className={styles.rows}
        style={{ height: files.length * ROW_PIXELS }}
      >
        {(file, at) => <Row key={file.path} file={file} at={at} />}
      </VList>
    </nav>
  );
}

function Row({ file, at }: { file: UncommittedFile; at: number }) {
  const { review, picks, comments } = usePane();
  const isCurrent = at === review.index;
  const isViewed = review.marks.has(fileMark(file));
  const part = picks?.byPath.get(file.path)?.part;
  const name = baseName(file.path);
  const status = file.conflicted ? "In conflict" : STATUS_NAMES[file.status];
  return (
    <div className={styles.row} data-current={isCurrent} data-viewed={isViewed}>
      {picks && (
        <Tick
          aria-label={`Commit ${file.path}`}
          tabIndex={isCurrent ? 0 : -1}
          disabled={file.uncommittable}
          checked={part === "all" || (part === "staged" && file.staged === "all")}
          some={part !== undefined}
          onChange={() => picks.toggleFile(file)}
        />
      )}
      <button
        type="button"
        title={file.path}
        aria-current={isCurrent}
        tabIndex={isCurrent ? 0 : -1}
        onClick={() => review.goToFile(at)}
      >
        <span className={styles.status} data-status={status} title={status} aria-hidden>
          {file.conflicted ? "!" : file.status[0]?.toUpperCase()}
        </span>
        <span className={styles.name}>
          <Visible text={name} />
          <span className={styles.spoken}>{`, ${status.toLowerCase()}${isViewed ? ", viewed" : ""}`}</span>
        </span>
        <span className={styles.folder}>
          <Visible text={file.path.slice(0, Math.max(0, file.path.lastIndexOf(name) - 1))} />
        </span>
        {comments.written.some(({ path }) => path === file.path) && <MessageSquare />}
        {file.sources.map((source) => (
          <span key={source} className={styles.source} title={SOURCE_NAMES[source][1]}>
            by {SOURCE_NAMES[source][0]}
          </span>
        ))}
        <span className={styles.counts}>
          {file.binary ? "binary" : <LineCounts added={file.added} removed={file.removed} />}
        </span>
        {isViewed && <Check />}
      </button>
    </div>
  );
}

function Tick({ some, ...props }: ComponentProps<"input"> & { some: boolean }) {
  const mark = (box: HTMLInputElement | null) => {
    if (box) box.indeterminate = some && !props.checked;
  };
  return <input ref={mark} type="checkbox" {...props} />;
}
