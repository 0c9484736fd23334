import { Transcript } from "../conversation/Transcript.tsx";
import { useConversation } from "../host/conversation.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Callout } from "../ui/feedback.tsx";
import { openSubagent } from "./open.ts";
import styles from "./subagents.module.css";

export function SubagentDialog({ conversationId, description }: { conversationId: string; description: string }) {
  const { state, error } = useConversation(conversationId);
  return (
    <Dialog title={`Subagent: ${description}`} className={styles.dialog} onClose={() => openSubagent.set(null)}>
      {error && <Callout level="error">{error}</Callout>}
      <div className={styles.transcript}>{state && <Transcript key={state.id} state={state} />}</div>
    </Dialog>
  );
}
