import { ArrowUp, Square } from "lucide-react";
import { type KeyboardEvent, memo, useEffect, useLayoutEffect, useRef, useState } from "react";
import type { Entry } from "../../main/protocol/entries.ts";
import { messageOf } from "../../main/protocol/errors.ts";
import type { Queued } from "../../main/protocol/messages.ts";
import type { ApprovalMode } from "../../main/protocol/settings/approvals.ts";
import { isChordFor, useChordLabel, useHints } from "../app/chords.ts";
import { composerFocusRequests, type Selection } from "../app/navigation.ts";
import { IconButton } from "../ui/controls.tsx";
import { deferred } from "../ui/deferred.tsx";
import { Callout } from "../ui/feedback.tsx";
import { hasMod, isComposing } from "../ui/keys.ts";
import { useStore } from "../ui/store.ts";
import styles from "./Composer.module.css";
import { draftOf } from "./drafts.ts";
import { type Choices, sendDraft } from "./send.ts";
import { stopTurn, useEscapeToStop } from "./stop.ts";

const ModelPicker = deferred(async () => (await import("./ModelPicker.tsx")).ModelPicker);
const EffortPicker = deferred(async () => (await import("./EffortPicker.tsx")).EffortPicker);
const ContextMeter = deferred(async () => (await import("./ContextMeter.tsx")).ContextMeter);
const ModePicker = deferred(async () => (await import("./ModePicker.tsx")).ModePicker);

interface ComposerProps extends Selection {
  running: boolean;
  /** Null while no model is set up; absent until the host has said. */
  model?: string | null;
  approvalMode?: ApprovalMode;
  planning?: boolean;
  effort?: string | null;
  entries?: Entry[];
  onChoose(choices: Choices): void;
}

export const Composer = memo(function Composer(props: ComposerProps) {
  const { running, model, approvalMode, planning = false, effort = null, entries, onChoose, ...target } = props;
  const draft = draftOf(target);
  const text = useStore(draft);
  const isBlank = !/\S/.test(text);
  const runningId = running ? target.conversationId : null;
  const box = useFocusOnRequest();
  const [failure, setFailure] = useState<string>();
  const hint = useHints();
  const stopKey = useChordLabel("stop");
  const steerHint = stopKey ? `Steer the agent, or press ${stopKey} to stop` : "Steer the agent";
  useEscapeToStop(runningId);
  useEffect(() => composerFocusRequests.subscribe(() => setFailure(undefined)), []);

  function send(when?: Queued["when"]) {
    if (isBlank) return;
    if (model === null) return setFailure("Choose a model first. Your text stays here.");
    setFailure(undefined);
    box.current?.focus();
    sendDraft(target, { model, approvalMode, planning, effort }, when).catch((error) =>
      setFailure(`Not sent. ${messageOf(error)}`),
    );
  }

  function onKeyDown(event: KeyboardEvent) {
    const key = event.nativeEvent;
    const isModEnter = key.key === "Enter" && hasMod(key) && !isComposing(key);
    const breaksLine = isChordFor("newline", key);
    const queues = isChordFor("queue", key);
    if (!breaksLine && !queues && !isChordFor("send", key) && !isModEnter) return;
    event.preventDefault();
    // The one way to insert text that the box can undo.
    if (breaksLine) document.execCommand("insertText", false, "\n");
    else send(queues ? "later" : "now");
  }

  return (
    <>
      {failure && (
        <Callout level="error" role="alert">
          {failure}
        </Callout>
      )}
      <div className={styles.composer}>
        <textarea
          ref={box}
          data-composer
          className={styles.box}
          aria-label="Message"
          placeholder={running ? steerHint : "Describe a change, or ask about the code"}
          spellCheck={false}
          value={text}
          onChange={(event) => draft.set(event.target.value)}
          onKeyDown={onKeyDown}
        />
        <div className={styles.bar}>
          {model !== undefined && <ModelPicker model={model} onPick={(picked) => onChoose({ model: picked })} />}
          {model && <EffortPicker effort={effort} onPick={(picked) => onChoose({ effort: picked })} />}
          {approvalMode && <ModePicker mode={approvalMode} planning={planning} onChoose={onChoose} />}
          <span className={styles.gap} />
          {entries && target.conversationId && (
            <ContextMeter id={target.conversationId} entries={entries} running={running} />
          )}
          {runningId && (
            <IconButton
              label="Stop"
              title={hint("Stop", "stop")}
              variant="normal"
              className={styles.stop}
              onClick={() => {
                stopTurn(runningId);
                box.current?.focus();
              }}
            >
              <Square />
            </IconButton>
          )}
          <IconButton
            label="Send"
            title={hint("Send", "send")}
            variant="primary"
            disabled={isBlank}
            onClick={() => send()}
          >
            <ArrowUp />
          </IconButton>
        </div>
      </div>
    </>
  );
});

function useFocusOnRequest() {
  const box = useRef<HTMLTextAreaElement>(null);
  const requests = useStore(composerFocusRequests);
  // biome-ignore lint/correctness/useExhaustiveDependencies: each request is a reason to run again
  useLayoutEffect(() => {
    box.current?.focus();
    box.current?.setSelectionRange(box.current.value.length, box.current.value.length);
  }, [requests]);
  return box;
}
