import { useQuery } from "@tanstack/react-query";
import { type SubmitEvent, useState } from "react";
import type { ConversationState } from "../../main/protocol/conversation.ts";
import { textOf } from "../../main/protocol/text.ts";
import { focusComposer } from "../app/navigation.ts";
import { hostQuery, useHostMutation } from "../host/queries.ts";
import { Button, Select } from "../ui/controls.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Callout, Spinner } from "../ui/feedback.tsx";
import { showError } from "../ui/toasts.tsx";
import { undoRequest } from "./open.ts";
import { Preview } from "./Preview.tsx";
import { returnPrompt } from "./prompt.ts";
import styles from "./undo.module.css";

const WHATS = {
  both: ["Files and conversation", "The message returns to the box, ready to change."],
  files: ["Files", "The conversation stays, and the agent is told."],
  conversation: ["Conversation", "Files stay as they are. The message returns to the box."],
} as const;

type What = keyof typeof WHATS;

const LONGEST_LABEL = 90;

export function UndoDialog({ state, entryId }: { state: ConversationState; entryId: string | undefined }) {
  const { id, running } = state;
  const messages = state.entries.filter((entry) => entry.type === "user");
  const [picked, setPicked] = useState(entryId ?? messages.at(-1)?.id);
  const [what, setWhat] = useState<What>("both");
  const [include, setInclude] = useState<string[]>([]);
  const range = { id, entryId: picked };
  // Files change without the host's knowing, so a preview is never reused.
  const preview = useQuery({ ...hostQuery("undo.preview", range), gcTime: 0, enabled: !running });
  const apply = useHostMutation("undo.apply");
  const close = () => undoRequest.set(null);
  const isIdle =
    what === "files" &&
    preview.data?.files.every(({ path, question, partly }) => question && !partly && !include.includes(path));
  const problem = apply.error ?? preview.error;

  async function submit(event: SubmitEvent) {
    event.preventDefault();
    if (apply.isPending || isIdle || (what !== "conversation" && !preview.data)) return;
    const message = messages.find((each) => each.id === picked);
    try {
      await apply.mutateAsync({ ...range, what, include, version: preview.data?.version });
    } catch {
      return void preview.refetch();
    }
    if (message && what !== "files") returnPrompt(state, message).catch(showError);
    close();
    focusComposer();
  }

  function pick(next: string) {
    setPicked(next);
    setInclude([]);
  }

  return (
    <Dialog title="Undo" className={styles.dialog} onClose={close}>
      <form className={styles.form} onSubmit={submit}>
        <Select aria-label="Go back to before" value={picked} onChange={(event) => pick(event.target.value)}>
          {messages.toReversed().map((message, later) => (
            <option key={message.id} value={message.id}>
              {`Before “${textOf(message.content).slice(0, LONGEST_LABEL)}”${later > 0 ? ` and ${later} later` : ""}`}
            </option>
          ))}
        </Select>
        <div role="radiogroup" aria-label="What to undo" className={styles.whats}>
          {(Object.keys(WHATS) as What[]).map((each) => (
            <label key={each}>
              <input type="radio" name="what" checked={what === each} onChange={() => setWhat(each)} />
              {WHATS[each][0]}
            </label>
          ))}
        </div>
        {running && <Callout level="info">Stop the turn, or wait for it to end, to undo.</Callout>}
        {what !== "conversation" && preview.isLoading && <Spinner label="Comparing files" />}
        {what !== "conversation" && preview.data && (
          <Preview preview={preview.data} include={include} onInclude={setInclude} range={range} />
        )}
        {problem && (
          <Callout level="error" role="alert">
            {problem.message}
          </Callout>
        )}
        <footer className={styles.footer}>
          <span>{WHATS[what][1]}</span>
          <Button onClick={close}>Cancel</Button>
          <Button
            type="submit"
            variant="primary"
            disabled={running || isIdle || (what !== "conversation" && !preview.data)}
          >
            Undo
          </Button>
        </footer>
      </form>
    </Dialog>
  );
}
