import { useMutation } from "@tanstack/react-query";
import { GitCommitHorizontal, Send, X } from "lucide-react";
import { useState } from "react";
import type { ActionId } from "../../main/protocol/actions.ts";
import type { UncommittedList } from "../../main/protocol/methods/git.ts";
import { count } from "../../main/protocol/text.ts";
import { useChordLabel, useHints } from "../app/chords.ts";
import { useAction } from "../app/shortcuts.ts";
import { CommitForm } from "../commit/CommitForm.tsx";
import { sendText } from "../composer/send.ts";
import { useHostQuery } from "../host/queries.ts";
import { Button, IconButton } from "../ui/controls.tsx";
import { Callout } from "../ui/feedback.tsx";
import { savedStores, useStore } from "../ui/store.ts";
import { showError } from "../ui/toasts.tsx";
import styles from "./changes.module.css";
import { asMessage } from "./comments.ts";
import { canRevert } from "./files.ts";
import { CommentBox } from "./LineComments.tsx";
import { usePane } from "./pane.ts";

const formOpenIn = savedStores("commit.open", false, (saved) => saved === true);

export function Footer({ model, concluding }: { model?: string; concluding: UncommittedList["concluding"] }) {
  const { review, comments, picks, focus } = usePane();
  const formOpen = formOpenIn(review.source.project);
  const isOpen = useStore(formOpen);
  const [openings, setOpenings] = useState(0);
  const [receipt, setReceipt] = useState<string>();
  const hint = useHints();
  const isBusy = useHostQuery("git.progress", { project: review.source.project }).data != null;
  const canCommit = picks !== undefined && (review.files.length > 0 || concluding !== undefined);
  const showsForm = picks && ((isOpen && canCommit) || isBusy);
  const strays = comments.written.filter((comment) => !review.files.some(({ path }) => path === comment.path));

  function open() {
    if (!canCommit) return;
    if (picks.byPath.size === 0) picks.pickDefault();
    setReceipt(undefined);
    formOpen.set(true);
    setOpenings(openings + 1);
  }

  function close(outcome?: string) {
    formOpen.set(false);
    setOpenings(0);
    setReceipt(outcome);
    focus();
  }

  useAction("openCommit", open);
  return (
    <footer className={styles.footer}>
      <div className={styles.notes}>
        {strays.map((comment) => (
          <CommentBox key={comment.id} comment={comment} />
        ))}
        <RevertNotice />
        {receipt && (
          <Callout level="info" role="status" action={<Dismiss onClick={() => close()} />}>
            {receipt}
          </Callout>
        )}
      </div>
      {showsForm && (
        <CommitForm
          target={review.source}
          picks={picks}
          focusRequests={openings}
          model={model}
          concluding={concluding}
          onClose={close}
        />
      )}
      <div className={styles.bar}>
        <span className={styles.keys}>
          {review.file && !showsForm && (
            <>
              <KeyHint ids={["nextHunk", "previousHunk"]}>change</KeyHint>
              <KeyHint ids={["nextFile", "previousFile"]}>file</KeyHint>
              <KeyHint ids={["comment"]}>comment</KeyHint>
              {canRevert(review.source, review.file) && <KeyHint ids={["revertHunk"]}>revert</KeyHint>}
              <KeyHint ids={["keepHunk"]}>keep</KeyHint>
              {picks && <KeyHint ids={["pickHunk"]}>pick</KeyHint>}
            </>
          )}
        </span>
        {comments.written.length > 0 && <SendComments />}
        {canCommit && !showsForm && (
          <Button title={hint("Commit", "openCommit")} onClick={open}>
            <GitCommitHorizontal /> Commit…
          </Button>
        )}
      </div>
    </footer>
  );
}

function SendComments() {
  const { review, comments, focus } = usePane();
  const { written } = comments;
  const sending = useMutation({
    mutationFn: () =>
      sendText(review.source, asMessage(written)).then(() => comments.remove(written.map(({ id }) => id))),
    onError: showError,
  });

  function send() {
    focus();
    if (!sending.isPending) sending.mutate();
  }

  useAction("sendComments", send);
  return (
    <Button variant="primary" title={useHints()("Send to the agent as one message", "sendComments")} onClick={send}>
      <Send /> Send {count(written.length, "comment", "comments")}
    </Button>
  );
}

function RevertNotice() {
  const { reverting, focus } = usePane();
  const title = useHints()("Put it back", "undoRevert");
  const thenFocus = (deed: () => void) => () => {
    deed();
    focus();
  };
  const action = (
    <>
      <Button variant="quiet" aria-label="Undo the revert" title={title} onClick={thenFocus(reverting.undo)}>
        Undo
      </Button>
      <Dismiss onClick={thenFocus(reverting.dismiss)} />
    </>
  );
  return (
    reverting.latest && (
      <Callout level="info" role="status" action={action}>
        Reverted in {reverting.latest}
      </Callout>
    )
  );
}

function Dismiss({ onClick }: { onClick(): void }) {
  return (
    <IconButton label="Dismiss" onClick={onClick}>
      <X />
    </IconButton>
  );
}

function KeyHint({ ids, children }: { ids: ActionId[]; children: string }) {
  return (
    <span>
      {ids.map((id) => (
        <Key key={id} id={id} />
      ))}
      {children}
    </span>
  );
}

function Key({ id }: { id: ActionId }) {
  const label = useChordLabel(id);
  return label && <kbd>{label}</kbd>;
}
