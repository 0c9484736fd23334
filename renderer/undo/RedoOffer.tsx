import { Redo2 } from "lucide-react";
import { useState } from "react";
import type { ConversationState } from "../../main/protocol/conversation.ts";
import type { UndoPreview } from "../../main/protocol/methods/undo.ts";
import { focusComposer } from "../app/navigation.ts";
import { useAction } from "../app/shortcuts.ts";
import { request } from "../host/client.ts";
import { Button } from "../ui/controls.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { showError } from "../ui/toasts.tsx";
import { Preview } from "./Preview.tsx";
import { withdrawPrompt } from "./prompt.ts";
import styles from "./undo.module.css";

/** Redoes at once, unless there is something for the user to decide. */
export function RedoOffer({ state }: { state: ConversationState }) {
  const { id } = state;
  const [asking, setAsking] = useState<UndoPreview>();
  const [include, setInclude] = useState<string[]>([]);
  const [busy, setBusy] = useState(false);

  async function redo({ version }: UndoPreview) {
    setAsking(undefined);
    await request("undo.redo", { id, version, include });
    withdrawPrompt(state);
    focusComposer();
  }

  async function start() {
    const preview = await request("undo.previewRedo", { id });
    if (preview.files.some(({ question }) => question)) setAsking(preview);
    else await redo(preview);
  }

  function attempt(work: () => Promise<void>) {
    if (busy) return;
    setBusy(true);
    work()
      .catch(showError)
      .finally(() => setBusy(false));
  }

  useAction("redoTurn", () => attempt(start));

  return (
    <div className={styles.offer}>
      <Button onClick={() => attempt(start)}>
        <Redo2 /> Redo
      </Button>
      {asking && (
        <Dialog title="Redo" className={styles.dialog} onClose={() => setAsking(undefined)}>
          <div className={styles.form}>
            <Preview preview={asking} include={include} onInclude={setInclude} />
            <footer className={styles.footer}>
              <span>Files that you do not include stay as they are.</span>
              <Button onClick={() => setAsking(undefined)}>Cancel</Button>
              <Button variant="primary" onClick={() => attempt(() => redo(asking))}>
                Redo
              </Button>
            </footer>
          </div>
        </Dialog>
      )}
    </div>
  );
}
