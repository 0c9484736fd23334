import { Sparkles } from "lucide-react";
import { type KeyboardEvent, useEffect, useRef } from "react";
import type { UncommittedList } from "../../main/protocol/methods/git.ts";
import { count } from "../../main/protocol/text.ts";
import type { Selection } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { useHostMutation, useHostQuery } from "../host/queries.ts";
import { Button, TextArea } from "../ui/controls.tsx";
import { Callout, Spinner } from "../ui/feedback.tsx";
import { hasMod, isComposing } from "../ui/keys.ts";
import { savedStores, useStore } from "../ui/store.ts";
import { showError } from "../ui/toasts.tsx";
import styles from "./commit.module.css";
import { Failure, Output, Question } from "./Outcome.tsx";
import type { Picks } from "./picks.ts";

const messageIn = savedStores("commit.message", "", (saved) => typeof saved === "string");

interface CommitFormProps {
  target: Selection;
  picks: Picks;
  model?: string;
  concluding: UncommittedList["concluding"];
  /** Goes up whenever the form should take the keyboard. */
  focusRequests: number;
  /** With a few words on the commit, if one was made. */
  onClose(receipt?: string): void;
}

export function CommitForm({ target, picks, model, concluding, focusRequests, onClose }: CommitFormProps) {
  const { project, conversationId } = target;
  const draft = messageIn(project);
  const message = useStore(draft);
  const box = useRef<HTMLTextAreaElement>(null);
  const committing = useHostMutation("git.commit");
  const drafting = useHostMutation("git.draftMessage");
  const progress = useHostQuery("git.progress", { project }).data;
  const picked = [...picks.byPath.values()];
  const isBusy = committing.isPending || drafting.isPending || progress != null;
  const hasContent = picked.length > 0 || concluding !== undefined;
  const canCommit = hasContent && message.trim() !== "" && !isBusy;
  const outcome = committing.data;
  const error = committing.error ?? drafting.error;
  useEffect(() => {
    if (focusRequests > 0) box.current?.focus();
  }, [focusRequests]);

  function reset() {
    committing.reset();
    drafting.reset();
    box.current?.focus();
  }

  async function commit(accepted: string[] = []) {
    reset();
    const wanted = { project, conversationId, picks: picked, message, accepted };
    const result = await committing.mutateAsync(wanted).catch(() => undefined);
    if (result?.kind !== "committed") return;
    draft.set("");
    picks.clear();
    onClose([`Committed ${result.hash}: ${result.subject}`, ...result.notes].join("\n"));
  }

  function write() {
    reset();
    // Typed in as an edit, so that the box's own undo brings back what the user had written.
    const onSuccess = (text: string) => (replaceText(box.current, text) ? undefined : draft.set(text));
    drafting.mutate({ project, picks: picked, model }, { onSuccess });
  }

  function stop() {
    drafting.reset();
    request("git.cancel", { project }).catch(showError);
  }

  function onKeyDown(event: KeyboardEvent) {
    const commits = event.key === "Enter" && hasMod(event.nativeEvent);
    if (isComposing(event.nativeEvent) || !(commits || event.key === "Escape")) return;
    event.preventDefault();
    if (commits && canCommit) void commit();
    if (!commits && !isBusy) onClose();
  }

  return (
    <form aria-label="Commit" data-own-keys className={styles.form} onKeyDown={onKeyDown}>
      {concluding && (
        <Callout level="info">This commit concludes a {concluding}, so all that is staged goes in too.</Callout>
      )}
      <TextArea
        ref={box}
        aria-label="Commit description"
        placeholder="Say what changed and why"
        value={message}
        onChange={(event) => draft.set(event.target.value)}
      />
      {progress && <Output text={progress} />}
      {error && (
        <Callout level="error" role="alert">
          {error.message}
        </Callout>
      )}
      {outcome?.kind === "cancelled" && (
        <Callout level="info" role="status">
          Cancelled. Nothing was committed.
        </Callout>
      )}
      {outcome?.kind === "failed" && (
        <Failure target={target} message={message} output={outcome.output} onSent={reset} />
      )}
      {outcome?.kind === "question" && (
        <Question
          {...outcome}
          onBack={reset}
          onAccept={() => commit([...(committing.variables?.accepted ?? []), outcome.token])}
        />
      )}
      <div className={styles.actions}>
        {isBusy ? (
          <span role="status" className={styles.busy}>
            <Spinner /> {drafting.isPending ? "Drafting…" : "Committing…"}
          </span>
        ) : (
          <Button variant="quiet" disabled={!hasContent} title="Sends the picked changes to the model" onClick={write}>
            <Sparkles /> Draft a description
          </Button>
        )}
        <Button variant="quiet" onClick={isBusy ? stop : () => onClose()}>
          {isBusy ? "Cancel" : "Close"}
        </Button>
        <Button variant="primary" disabled={!canCommit} onClick={() => commit()}>
          {concluding
            ? `Commit the ${concluding}`
            : picked.length > 0
              ? `Commit ${count(picked.length, "file", "files")}`
              : "Tick files to commit"}
        </Button>
      </div>
    </form>
  );
}

function replaceText(box: HTMLTextAreaElement | null, text: string): boolean {
  if (!box || document.activeElement !== box) return false;
  box.select();
  return document.execCommand("insertText", false, text);
}
