import { ArrowUp, Clock, CornerDownRight, Paperclip, Pencil, X } from "lucide-react";
import { attachedTo } from "../../main/protocol/attachments.ts";
import type { ConversationState } from "../../main/protocol/conversation.ts";
import type { Queued } from "../../main/protocol/messages.ts";
import { textOf } from "../../main/protocol/text.ts";
import { focusComposer } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { IconButton } from "../ui/controls.tsx";
import { createStore, useStore } from "../ui/store.ts";
import { showError } from "../ui/toasts.tsx";
import styles from "./ConversationPane.module.css";
import { MessageEditor } from "./MessageEditor.tsx";

/** The queued message that is open for editing. It stays open if its turn comes meanwhile, so no typing is lost. */
export const editedMessage = createStore<{ id: string; message: Queued } | null>(null);

export function Queue({ state }: { state: ConversationState }) {
  const { id, queued, running } = state;
  const edited = useStore(editedMessage);
  const open = edited?.id === id ? edited.message : undefined;

  function close() {
    editedMessage.set(null);
    focusComposer();
  }

  const stillQueued = queued.some((message) => message.id === open?.id);
  const save = (text: string) =>
    open && stillQueued
      ? request("queue.edit", { id, messageId: open.id, text })
      : request("conversations.send", { id, text });

  return (
    <>
      {queued.length > 0 && (
        <ul className={styles.queued} aria-label="Queued">
          {queued.map((message) => (
            <QueuedLine key={message.id} id={id} message={message} running={running} />
          ))}
        </ul>
      )}
      {open && (
        <MessageEditor
          key={open.id}
          text={textOf(open.content)}
          action={stillQueued ? "Save" : "Send as a new message"}
          hint={stillQueued ? undefined : "The message has gone to the model meanwhile."}
          onSubmit={save}
          onClose={close}
        />
      )}
    </>
  );
}

function QueuedLine({ id, message, running }: { id: string; message: Queued; running: boolean }) {
  const steers = message.when === "now";
  const attached = attachedTo(message.content).map((part) => (part.type === "attachment" ? part.name : "Image"));
  const act = (method: "queue.send" | "queue.remove") =>
    request(method, { id, messageId: message.id }).catch(showError);
  return (
    <li>
      {steers ? <CornerDownRight /> : <Clock />}
      <span className={styles.queuedText}>{textOf(message.content)}</span>
      {attached.length > 0 && (
        <span className={styles.queuedFiles} title={attached.join("\n")}>
          <Paperclip />
          <span>{attached.join(", ")}</span>
        </span>
      )}
      <span className={styles.note}>
        {steers ? "Goes in at the next step" : running ? "After this turn" : "Paused"}
      </span>
      {!steers && (
        <IconButton label="Send now" onClick={() => act("queue.send")}>
          <ArrowUp />
        </IconButton>
      )}
      <IconButton label="Edit queued text" onClick={() => editedMessage.set({ id, message })}>
        <Pencil />
      </IconButton>
      <IconButton label="Remove from the queue" onClick={() => act("queue.remove")}>
        <X />
      </IconButton>
    </li>
  );
}
