import { Bot, ShieldAlert, ShieldQuestion } from "lucide-react";
import { type KeyboardEvent, useId, useRef, useState } from "react";
import type { Approval, ApprovalAnswer } from "../../main/protocol/approvals.ts";
import { messageOf } from "../../main/protocol/errors.ts";
import type { HunkRef } from "../../main/protocol/views/diff.ts";
import { useChordLabel } from "../app/chords.ts";
import { focusComposer } from "../app/navigation.ts";
import { useAction } from "../app/shortcuts.ts";
import { present } from "../conversation/view-kinds.tsx";
import { DiffViewer } from "../diff/DiffViewer.tsx";
import { Visible } from "../highlight/Visible.tsx";
import { useHostMutation } from "../host/queries.ts";
import { Callout } from "../ui/feedback.tsx";
import { isComposing } from "../ui/keys.ts";
import text from "../ui/text.module.css";
import styles from "./ApprovalCard.module.css";
import { Choices } from "./Choices.tsx";
import { CommandPreview } from "./CommandPreview.tsx";
import { ignoreRepeatedClick, useArmed } from "./intent.ts";
import { StandingChoices } from "./StandingChoices.tsx";

const TITLES = new Map([
  ["read", "Read this?"],
  ["search", "Search here?"],
  ["find", "List these files?"],
  ["fetch", "Fetch this page?"],
  ["task", "Hand this to subagents?"],
]);

interface ApprovalCardProps {
  conversationId: string;
  approval: Approval;
}

/** Give it the approval's id as its key, so that nothing carries over from one question to the next. */
export function ApprovalCard({ conversationId, approval }: ApprovalCardProps) {
  const { decision, preview } = approval;
  const answering = useHostMutation("approvals.answer");
  const [rejectedHunks, setRejectedHunks] = useState<HunkRef[]>([]);
  const disabled = !useArmed() || answering.isPending || answering.isSuccess;
  const card = useRef<HTMLElement>(null);
  const reasonId = useId();
  // The only way in which the card takes the keyboard.
  useAction("goToApproval", () =>
    (card.current?.querySelector<HTMLElement>("[data-variant=primary]:enabled") ?? card.current)?.focus(),
  );

  function answer(given: ApprovalAnswer) {
    if (disabled) return;
    focusComposer();
    answering.mutate({ id: conversationId, approvalId: approval.id, answer: given });
  }

  function leaveOnEscape(event: KeyboardEvent) {
    if (event.key === "Escape" && !isComposing(event.nativeEvent)) focusComposer();
  }

  return (
    <section
      ref={card}
      role="dialog"
      aria-label={`Approve ${approval.tool}`}
      aria-describedby={reasonId}
      tabIndex={-1}
      className={styles.card}
      data-critical={decision.critical}
      onKeyDown={leaveOnEscape}
      onClickCapture={ignoreRepeatedClick}
    >
      <Heading approval={approval} reasonId={reasonId} />
      <div className={styles.preview}>
        {preview.kind === "command" ? (
          <CommandPreview view={preview} parts={decision.parts ?? []} />
        ) : preview.kind === "diff" ? (
          <DiffViewer view={preview} rejected={rejectedHunks} onRejectedChange={setRejectedHunks} />
        ) : (
          <OtherPreview conversationId={conversationId} approval={approval} />
        )}
      </div>
      {answering.error && (
        <Callout level="error" role="alert">
          {messageOf(answering.error)}
        </Callout>
      )}
      {decision.suggestions.length > 0 && (
        // A standing permission covers whole changes, so it cannot go with a part of one.
        <StandingChoices decision={decision} disabled={disabled || rejectedHunks.length > 0} onAnswer={answer} />
      )}
      <Choices approval={approval} disabled={disabled} rejectedHunks={rejectedHunks} onAnswer={answer} />
    </section>
  );
}

function Heading({ approval, reasonId }: { approval: Approval; reasonId: string }) {
  const { decision, requester } = approval;
  const chord = useChordLabel("goToApproval");
  return (
    <header className={styles.heading}>
      {decision.critical ? <ShieldAlert /> : <ShieldQuestion />}
      <h2>
        <Visible text={titleOf(approval)} />
      </h2>
      {decision.critical && <span className={styles.critical}>Critical</span>}
      <span className={styles.requester} title={requester}>
        <Bot />
        <span>{requester ? <Visible text={`Subagent: ${requester}`} /> : "Main agent"}</span>
      </span>
      {chord && <kbd title="Moves the keyboard here">{chord}</kbd>}
      <p id={reasonId} title={`Rule: ${decision.rule}`}>
        <Visible text={decision.reason} />
      </p>
    </header>
  );
}

function titleOf({ tool, preview }: Approval): string {
  if (preview.kind === "command") return "Run this command?";
  if (preview.kind === "eval") return "Run this code?";
  if (preview.kind === "mcp") return "Use this MCP tool?";
  if (preview.kind !== "diff") return TITLES.get(tool) ?? `Use ${tool}?`;
  return preview.files.length === 1 ? "Change this file?" : `Change ${preview.files.length} files?`;
}

function OtherPreview({ conversationId, approval }: ApprovalCardProps) {
  const { proposal, body, subject, detail } = present(approval.preview, { conversationId });
  if (proposal || body) return proposal || body;
  return (
    <pre className={text.well}>
      <Visible text={subject} />
      {detail && <span className={styles.detail}>{detail}</span>}
    </pre>
  );
}
