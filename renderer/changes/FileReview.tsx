import { Square, SquareArrowOutUpRight, SquareCheck, Undo2 } from "lucide-react";
import { type ReactNode, useEffect, useMemo, useRef } from "react";
import { VList, type VListHandle } from "virtua";
import type { UncommittedFile } from "../../main/protocol/methods/git.ts";
import type { DiffHunk, FileDiff } from "../../main/protocol/views/diff.ts";
import { useHints } from "../app/chords.ts";
import { gutterOf, Remark } from "../diff/FileChanges.tsx";
import { Hunk } from "../diff/Hunk.tsx";
import { diffLayout, selectOneSide } from "../diff/layout.ts";
import { languageOf } from "../highlight/languages.ts";
import { Visible } from "../highlight/Visible.tsx";
import { Button, IconButton } from "../ui/controls.tsx";
import { useStore } from "../ui/store.ts";
import styles from "./changes.module.css";
import { canRevert, factsOf } from "./files.ts";
import { openInEditor, pickHunk } from "./keys.ts";
import { HunkIndex, WithComments } from "./LineComments.tsx";
import { usePane } from "./pane.ts";
import { fileMark } from "./progress.ts";

export function FileReview({ file }: { file: UncommittedFile }) {
  const pane = usePane();
  const { review, reverting, focus } = pane;
  const hint = useHints();
  const facts = factsOf(file);
  const isViewed = review.marks.has(fileMark(file));

  function revertFile() {
    focus();
    reverting.revert();
  }

  function toggleViewed() {
    focus();
    review.toggleViewed();
  }

  return (
    <section aria-label={file.path} className={styles.file}>
      <header className={styles.fileHeader}>
        <h2>
          <Visible text={file.path} />
          {facts.length > 0 && (
            <small>
              <Visible text={facts.join(" · ")} />
            </small>
          )}
        </h2>
        {file.status !== "deleted" && (
          <IconButton
            label="Open in the editor"
            title={hint("Open in the editor", "openInEditor")}
            onClick={() => openInEditor(pane)}
          >
            <SquareArrowOutUpRight />
          </IconButton>
        )}
        {canRevert(review.source, file) && (
          <IconButton label="Revert the file" title={hint("Revert the file", "revertFile")} onClick={revertFile}>
            <Undo2 />
          </IconButton>
        )}
        <Button
          variant="quiet"
          title={hint("Mark as viewed", "markViewed")}
          aria-pressed={isViewed}
          onClick={toggleViewed}
        >
          {isViewed ? <SquareCheck /> : <Square />} Viewed
        </Button>
      </header>
      <WithComments path={file.path}>
        <Contents file={file} />
      </WithComments>
    </section>
  );
}

function Contents({ file }: { file: UncommittedFile }) {
  const { review, focus } = usePane();
  const { shown, error, folded } = review;
  const say = (text: ReactNode) => <p className={styles.remark}>{text}</p>;

  function unfold() {
    focus();
    review.toggleFolded();
  }

  if (file.unsaved) return say(`No diff: ${file.unsaved}.`);
  if (folded)
    return say(
      <>
        A lock file, folded. <Button onClick={unfold}>Show the diff</Button>
      </>,
    );
  if (error) return say(error.message);
  if (!shown) return null;
  if (shown.diff.hunks.length > 0) return <Hunks diff={shown.diff} />;
  return file.binary ? say("A binary file, with no lines to show.") : <Remark file={shown.diff} />;
}

function Hunks({ diff }: { diff: FileDiff }) {
  const { hunk, line } = usePane().review;
  const list = useRef<VListHandle>(null);
  const followsLine = line !== undefined;
  useEffect(() => {
    if (!followsLine) list.current?.scrollToIndex(hunk, { align: "start" });
  }, [hunk, followsLine]);
  const kept = useMemo(() => [hunk], [hunk]);
  return (
    <div className={styles.hunks} data-status={diff.status} style={gutterOf(diff)} onPointerDown={selectOneSide}>
      <VList ref={list} data={diff.hunks} keepMounted={kept}>
        {(each, at) => <ReviewedHunk key={each.oldStart} diff={diff} hunk={each} at={at} />}
      </VList>
    </div>
  );
}

function ReviewedHunk({ diff: { path, status }, hunk, at }: { diff: FileDiff; hunk: DiffHunk; at: number }) {
  const pane = usePane();
  const { review, reverting, picks } = pane;
  const layout = useStore(diffLayout);
  const hint = useHints();
  const isKept = review.isKept(hunk);
  const name = `change ${at + 1}`;
  const act = (deed: (at: number) => void) => () => {
    pane.focus();
    deed(at);
  };
  const actions = (
    <>
      <Button
        variant="quiet"
        aria-label={`Keep ${name}`}
        title={hint("Keep", "keepHunk")}
        aria-pressed={isKept}
        onClick={act(review.toggleKept)}
      >
        {isKept ? "Kept" : "Keep"}
      </Button>
      {review.file && canRevert(review.source, review.file) && (
        <Button
          variant="quiet"
          aria-label={`Revert ${name}`}
          title={hint("Revert", "revertHunk")}
          onClick={act(reverting.revert)}
        >
          Revert
        </Button>
      )}
    </>
  );
  return (
    <div className={styles.hunk} aria-current={at === review.hunk}>
      <HunkIndex value={at}>
        <Hunk
          hunk={hunk}
          layout={status === "modified" ? layout : "unified"}
          language={languageOf(path)}
          eager
          folded={isKept}
          hidesWhitespace={review.hidesWhitespace}
          tick={
            picks && { label: `Commit ${name}`, checked: picks.hasHunk(path, at), onChange: () => pickHunk(pane, at) }
          }
          actions={actions}
        />
      </HunkIndex>
    </div>
  );
}
