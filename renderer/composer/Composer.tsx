import { ArrowUp, Square, SquareTerminal } from "lucide-react";
import { memo, useEffect, useState } from "react";
import type { Entry } from "../../main/protocol/entries.ts";
import { messageOf } from "../../main/protocol/errors.ts";
import type { Queued } from "../../main/protocol/messages.ts";
import type { ApprovalMode } from "../../main/protocol/settings/approvals.ts";
import { useChordLabel, useHints } from "../app/chords.ts";
import { composerFocusRequests, focusComposer, type Selection } from "../app/navigation.ts";
import { IconButton } from "../ui/controls.tsx";
import { deferred } from "../ui/deferred.tsx";
import { Callout } from "../ui/feedback.tsx";
import { useStore } from "../ui/store.ts";
import { attachFiles } from "./attaching.ts";
import styles from "./Composer.module.css";
import { draftOf, isBlank, shellCommandIn } from "./drafts.ts";
import { MessageBox } from "./MessageBox.tsx";
import { type Choices, sendDraft } from "./send.ts";
import { stopTurn, useEscapeToStop } from "./stop.ts";
import { useDrop } from "./use-drop.ts";

const ModelPicker = deferred(async () => (await import("./ModelPicker.tsx")).ModelPicker);
const EffortPicker = deferred(async () => (await import("./EffortPicker.tsx")).EffortPicker);
const ContextMeter = deferred(async () => (await import("./ContextMeter.tsx")).ContextMeter);
const ModePicker = deferred(async () => (await import("./ModePicker.tsx")).ModePicker);
const Attachments = deferred(async () => (await import("./Attachments.tsx")).Attachments);

interface ComposerProps extends Selection {
  /** Where the conversation works: the project, or a worktree of it. */
  folder: string;
  running: boolean;
  /** A question waits, and what is sent answers it. */
  answering: boolean;
  lastQueued?: Queued;
  /** Null while no model is set up; absent until the host has said. */
  model?: string | null;
  approvalMode?: ApprovalMode;
  planning?: boolean;
  effort?: string | null;
  entries?: Entry[];
  onChoose(choices: Choices): void;
}

export const Composer = memo(function Composer(props: ComposerProps) {
  const { project, conversationId, folder, running, answering, lastQueued, entries, onChoose } = props;
  const { model, approvalMode, planning = false, effort = null } = props;
  const target = { project, conversationId };
  const draft = useStore(draftOf(target));
  const isShell = shellCommandIn(draft.text) !== undefined;
  const runningId = running ? conversationId : null;
  const [failure, setFailure] = useState<string>();
  const drop = useDrop((files) => attachFiles(target, folder, files));
  const hint = useHints();
  const stopKey = useChordLabel("stop");
  const steerHint = stopKey ? `Steer the agent, or press ${stopKey} to stop` : "Steer the agent";
  const hintForState = running ? steerHint : "Describe a change. @ files, / commands, ! shell";
  useEscapeToStop(runningId);
  useEffect(() => composerFocusRequests.subscribe(() => setFailure(undefined)), []);

  function send(when?: Queued["when"]) {
    focusComposer();
    sendDraft(target, { model, approvalMode, planning, effort }, when).catch((error) =>
      setFailure(`Not sent. ${messageOf(error)}`),
    );
  }

  return (
    <>
      {failure && (
        <Callout level="error" role="alert">
          {failure}
        </Callout>
      )}
      <div className={styles.composer} data-shell={isShell || undefined} {...drop}>
        {draft.attachments.length > 0 && <Attachments target={target} items={draft.attachments} model={model} />}
        <MessageBox
          target={target}
          folder={folder}
          text={draft.text}
          placeholder={answering ? "Write your own answer" : hintForState}
          lastQueued={lastQueued}
          onSend={send}
        />
        <div className={styles.bar}>
          <Pickers {...{ model, approvalMode, planning, effort, onChoose }} />
          <span className={styles.gap} />
          {isShell && (
            <span className={styles.shellNote} role="status">
              <SquareTerminal /> Runs in the shell
            </span>
          )}
          {entries && conversationId && <ContextMeter id={conversationId} entries={entries} running={running} />}
          {runningId && (
            <IconButton
              label="Stop"
              title={hint("Stop", "stop")}
              variant="normal"
              className={styles.stop}
              onClick={() => {
                stopTurn(runningId);
                focusComposer();
              }}
            >
              <Square />
            </IconButton>
          )}
          <IconButton
            label="Send"
            title={hint("Send", "send")}
            variant="primary"
            disabled={isBlank(draft)}
            onClick={() => send()}
          >
            <ArrowUp />
          </IconButton>
        </div>
      </div>
    </>
  );
});

type PickersProps = Pick<ComposerProps, "model" | "approvalMode" | "planning" | "effort" | "onChoose">;

/** Apart from the draft, so that a keystroke does not render them. */
const Pickers = memo(function Pickers({
  model,
  approvalMode,
  planning = false,
  effort = null,
  onChoose,
}: PickersProps) {
  return (
    <>
      {model !== undefined && <ModelPicker model={model} onPick={(picked) => onChoose({ model: picked })} />}
      {model && <EffortPicker effort={effort} onPick={(picked) => onChoose({ effort: picked })} />}
      {approvalMode && <ModePicker mode={approvalMode} planning={planning} onChoose={onChoose} />}
    </>
  );
});
