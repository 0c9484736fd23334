import { FileDiff, Pilcrow, X } from "lucide-react";
import { memo, useEffect, useRef } from "react";
import { useHints } from "../app/chords.ts";
import { changesFocus, toggleChanges } from "../app/layout.ts";
import type { Selection } from "../app/navigation.ts";
import { usePicks } from "../commit/picks.ts";
import { LayoutSwitch } from "../diff/LayoutSwitch.tsx";
import { Button, IconButton } from "../ui/controls.tsx";
import { Callout, EmptyState, Spinner } from "../ui/feedback.tsx";
import { savedStore, useStore } from "../ui/store.ts";
import styles from "./changes.module.css";
import { EvidenceLines } from "./EvidenceLines.tsx";
import { FileList } from "./FileList.tsx";
import { FileReview } from "./FileReview.tsx";
import { Footer } from "./Footer.tsx";
import { handleKey } from "./keys.ts";
import { type Pane, PaneContext } from "./pane.ts";
import { isGitScope, SCOPES, type Scope, type Source, useChangeList } from "./source.ts";
import { useUncommitted } from "./uncommitted.ts";
import { useComments } from "./use-comments.ts";
import { useReverting } from "./use-reverting.ts";
import { useReview, whitespaceHidden } from "./use-review.ts";

const chosenScope = savedStore<Scope | null>("changes.scope", null, (saved) => Object.hasOwn(SCOPES, String(saved)));

const NO_FILES: never[] = [];

const EMPTY = {
  turn: ["No changes yet", "The files that the agent changes in a turn appear here as it works."],
  conversation: ["No changes yet", "All that the agent changes in this conversation appears here as it works."],
  uncommitted: ["Nothing to commit", "The files match the last commit. Changes appear here as they are made."],
  branch: ["Nothing new on this branch", "Its commits and uncommitted changes appear here together."],
};

/** `model` is the conversation's, which drafts commit messages unless another has the `smol` role. */
export const ChangesPane = memo(function ChangesPane({ model, ...selected }: Selection & { model?: string }) {
  const { isRepository } = useUncommitted(selected.project);
  const chosen = useStore(chosenScope) ?? "uncommitted";
  const scope = isGitScope(chosen) && !isRepository ? "conversation" : chosen;
  const element = useRef<HTMLElement>(null);
  const wantsFocus = useStore(changesFocus);
  useEffect(() => {
    if (wantsFocus) element.current?.querySelector<HTMLElement>("[data-review]")?.focus();
    changesFocus.set(false);
  }, [wantsFocus]);

  return (
    <section ref={element} aria-label="Changes" className={styles.pane}>
      <Toolbar scope={scope} isRepository={isRepository} />
      {selected.conversationId && <EvidenceLines id={selected.conversationId} />}
      <Changes source={{ ...selected, scope }} model={model} />
    </section>
  );
});

function Toolbar({ scope, isRepository }: { scope: Scope; isRepository: boolean }) {
  const hidesWhitespace = useStore(whitespaceHidden);
  const hint = useHints();
  const scopes = (Object.keys(SCOPES) as Scope[]).filter((each) => !isGitScope(each) || isRepository);

  function choose(chosen: Scope) {
    chosenScope.set(chosen);
    changesFocus.set(true);
  }

  return (
    <div className={styles.toolbar}>
      {scopes.map((each) => (
        <Button key={each} variant="quiet" aria-pressed={each === scope} onClick={() => choose(each)}>
          {SCOPES[each]}
        </Button>
      ))}
      <span className={styles.end}>
        <IconButton
          label="Hide whitespace changes"
          title={hint("Hide whitespace changes", "toggleWhitespace")}
          aria-pressed={hidesWhitespace}
          onClick={() => whitespaceHidden.set(!hidesWhitespace)}
        >
          <Pilcrow />
        </IconButton>
        <LayoutSwitch />
        <IconButton label="Close the pane" title={hint("Close", "toggleChanges")} onClick={toggleChanges}>
          <X />
        </IconButton>
      </span>
    </div>
  );
}

function Changes({ source, model }: { source: Source; model?: string }) {
  const element = useRef<HTMLDivElement>(null);
  const { list, error } = useChangeList(source);
  const files = list?.files ?? NO_FILES;
  const review = useReview(source, files);
  const picks = usePicks(source.project, files);
  const pane: Pane = {
    review,
    comments: useComments(source),
    reverting: useReverting(review),
    picks: source.scope === "uncommitted" ? picks : undefined,
    focus: () => element.current?.focus({ preventScroll: true }),
  };
  const [title = "", advice] = EMPTY[source.scope];

  return (
    <PaneContext value={pane}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: it hears the review keys for all the controls in it */}
      <div
        ref={element}
        data-review
        tabIndex={-1}
        className={styles.review}
        onKeyDown={(event) => handleKey(pane, event)}
      >
        <div className={styles.notes}>
          {error && (
            <Callout level="error" role="alert">
              {error.message}
            </Callout>
          )}
          {list?.notes.map((note) => (
            <Callout key={note} level="info">
              {note}
            </Callout>
          ))}
        </div>
        <div className={styles.body}>
          {!list && !error && (
            <span className={styles.waiting}>
              <Spinner label="Looking for changes" />
            </span>
          )}
          {list && !review.file && (
            <EmptyState icon={<FileDiff />} title={title}>
              <p>{advice}</p>
            </EmptyState>
          )}
          {review.file && <FileList />}
          {review.file && <FileReview key={`${source.scope} ${review.file.path}`} file={review.file} />}
        </div>
        <Footer model={model} concluding={list?.concluding} />
      </div>
    </PaneContext>
  );
}
