import { useMutation } from "@tanstack/react-query";
import type { ConversationSummary } from "../../main/protocol/methods/conversations.ts";
import { request } from "../host/client.ts";
import { Button } from "../ui/controls.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Callout } from "../ui/feedback.tsx";
import { leaveConversation } from "../worktrees/removal.ts";
import { askedToDelete, leaveIfInView } from "./commands.ts";
import styles from "./Sidebar.module.css";

export function DeleteDialog({ id, title }: ConversationSummary) {
  const close = () => askedToDelete.set(null);
  const deletion = useMutation({
    mutationFn: () => leaveConversation(id, "Delete and remove", remove),
    onSuccess: close,
  });

  async function remove() {
    await request("history.delete", { id });
    leaveIfInView(id);
  }

  return (
    <Dialog title="Delete this conversation?" onClose={close}>
      <div className={styles.question}>
        <p>
          <strong>{title}</strong>
        </p>
        <p>
          Its messages and outputs are removed for good, and whatever runs in it is stopped. Your project's files stay
          as they are.
        </p>
        {deletion.error && (
          <Callout level="error" role="alert">
            {deletion.error.message}
          </Callout>
        )}
        <div className={styles.answers}>
          <Button onClick={close}>Cancel</Button>
          <Button className={styles.danger} disabled={deletion.isPending} onClick={() => deletion.mutate()}>
            Delete
          </Button>
        </div>
      </div>
    </Dialog>
  );
}
