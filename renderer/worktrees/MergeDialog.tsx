import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import type { Conflict, MergePreview, WorktreeSummary } from "../../main/protocol/methods/worktrees.ts";
import { Visible } from "../highlight/Visible.tsx";
import { request } from "../host/client.ts";
import { Button, Input } from "../ui/controls.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Field } from "../ui/Field.tsx";
import { Callout, Spinner } from "../ui/feedback.tsx";
import { Failure, Listing, Looking } from "./parts.tsx";
import { useFreshQuery } from "./queries.ts";
import styles from "./worktrees.module.css";

const REMARKS = { added: "New", deleted: "Deleted", modified: undefined };

interface MergeDialogProps {
  worktree: WorktreeSummary;
  conversationId: string;
  /** The conversation's, as the commit message to start from. */
  title: string;
  onClose(): void;
}

export function MergeDialog({ worktree: { name, base }, conversationId, title, onClose }: MergeDialogProps) {
  const { data: preview, error, refetch, isFetching } = useFreshQuery("worktrees.preview", { name });
  const [typed, setTyped] = useState<string>();
  const message = typed ?? (preview?.resolving ? `Merge branch '${preview.target}'` : title);
  const hasConflicts = Boolean(preview?.conflicts.length);
  const act = useMutation({
    mutationFn: ({ version }: MergePreview) =>
      hasConflicts
        ? request("worktrees.handOver", { name, message, version, id: conversationId })
        : request("worktrees.merge", { name, message, version }),
    onSuccess: onClose,
    onError: () => refetch(),
  });
  const hasWork = preview && (preview.hasUncommitted || preview.commits.length > 0);
  const isStuck = !preview || Boolean(error) || (preview.obstacle && !hasConflicts);

  return (
    <Dialog title={`Merge into ${preview?.target ?? base}`} className={styles.wide} onClose={onClose}>
      <div className={styles.body}>
        {preview ? <Findings preview={preview} /> : !error && <Looking />}
        {preview && !hasWork && <p>{preview.target} already has all of this worktree's work.</p>}
      </div>
      {preview?.hasUncommitted && (
        <Field label="Commit message for the uncommitted work">
          <Input value={message} onChange={({ target }) => setTyped(target.value)} />
        </Field>
      )}
      <Failure error={error ?? act.error} />
      <footer className={styles.footer}>
        {act.isPending && <Spinner label="Working" />}
        <Button variant="quiet" disabled={isFetching} onClick={() => refetch()}>
          Look again
        </Button>
        <Button onClick={onClose}>Cancel</Button>
        <Button
          variant="primary"
          disabled={isStuck || !hasWork || act.isPending}
          onClick={() => preview && act.mutate(preview)}
        >
          {hasConflicts ? "Have the agent resolve them" : "Merge"}
        </Button>
      </footer>
    </Dialog>
  );
}

function Findings({ preview }: { preview: MergePreview }) {
  const { target, conflicts, obstacle, files, commits, leftOut } = preview;
  return (
    <>
      {conflicts.length > 0 && (
        <Callout level="warning" role="status">
          This work conflicts with {target}. The conflicts are resolved in the worktree, so your checkout stays as it
          is.
        </Callout>
      )}
      {conflicts.map((conflict) => (
        <ConflictView key={conflict.path} conflict={conflict} target={target} />
      ))}
      {obstacle && (
        <Callout level="warning" role="status">
          {obstacle.reason}
        </Callout>
      )}
      <Listing title="In the way" items={obstacle?.paths ?? []} />
      <Listing title="Files" items={files.map(({ path, status }) => ({ text: path, remark: REMARKS[status] }))} />
      <Listing title="Commits" items={commits} prose />
      <Listing title="Repositories of their own, left in the worktree" items={leftOut} />
    </>
  );
}

function ConflictView({ conflict: { path, reason, regions }, target }: { conflict: Conflict; target: string }) {
  return (
    <section className={styles.conflict} aria-label={`Conflict in ${path}`}>
      <h3 className={styles.code}>
        <Visible text={path} />
      </h3>
      {regions.length === 0 && <p>{reason}</p>}
      {regions.map((region) => (
        <div key={region.line} className={styles.sides}>
          <Side label={`${target}, near line ${region.line}`} text={region.target} />
          <Side label="This worktree" text={region.worktree} />
        </div>
      ))}
    </section>
  );
}

function Side({ label, text }: { label: string; text: string }) {
  return (
    <figure>
      <figcaption>{label}</figcaption>
      <pre className={styles.code}>{text || <i>No lines</i>}</pre>
    </figure>
  );
}
