import { Copy, GitFork, Pencil, RotateCw, Undo2 } from "lucide-react";
import { useState } from "react";
import { type ConversationState, rootOf } from "../../main/protocol/conversation.ts";
import type { UserPart } from "../../main/protocol/messages.ts";
import { textOf, wordsOf } from "../../main/protocol/text.ts";
import { focusComposer, select } from "../app/navigation.ts";
import { redraft } from "../composer/attaching.ts";
import { request } from "../host/client.ts";
import { IconButton } from "../ui/controls.tsx";
import { showError } from "../ui/toasts.tsx";
import { undoRequest } from "../undo/open.ts";
import { Content } from "./Content.tsx";
import styles from "./Message.module.css";
import { MessageEditor } from "./MessageEditor.tsx";

interface UserMessageProps extends Pick<ConversationState, "id" | "project"> {
  entryId: string;
  content: UserPart[];
}

export function UserMessage({ id, project, entryId, content }: UserMessageProps) {
  const [editing, setEditing] = useState(false);
  const text = textOf(content);
  const resend = (edited: string) =>
    request("conversations.resend", { id, entryId, text: edited }).then(() => focusComposer());

  async function fork() {
    const forked = await request("conversations.fork", { id, before: entryId });
    await redraft({ project, conversationId: forked.id }, id, content);
    select(project, forked.id);
  }

  if (editing) {
    const hint = "What followed is kept as another version. Files stay as they are.";
    return (
      <MessageEditor text={text} action="Send again" hint={hint} onSubmit={resend} onClose={() => setEditing(false)} />
    );
  }
  return (
    <div className={styles.message}>
      <div className={styles.bubble}>
        <Content conversationId={id} parts={content} />
      </div>
      {rootOf(id) === id && (
        <div className={styles.actions}>
          <IconButton label="Copy" onClick={() => request("desktop.copy", { text: wordsOf(content) }).catch(showError)}>
            <Copy />
          </IconButton>
          <IconButton label="Edit" onClick={() => setEditing(true)}>
            <Pencil />
          </IconButton>
          <IconButton label="Ask again" onClick={() => resend(text).catch(showError)}>
            <RotateCw />
          </IconButton>
          <IconButton label="Undo from here" onClick={() => undoRequest.set({ id, entryId })}>
            <Undo2 />
          </IconButton>
          <IconButton label="Fork from here" onClick={() => fork().catch(showError)}>
            <GitFork />
          </IconButton>
        </div>
      )}
    </div>
  );
}
