import { type KeyboardEvent, useState } from "react";
import { isChordFor } from "../app/chords.ts";
import { Button } from "../ui/controls.tsx";
import { isComposing } from "../ui/keys.ts";
import { showError } from "../ui/toasts.tsx";
import styles from "./Message.module.css";

interface MessageEditorProps {
  text: string;
  action: string;
  hint?: string;
  onSubmit(text: string): Promise<unknown>;
  onClose(): void;
}

/** Stays open, with the text, when the host refuses it. */
export function MessageEditor({ text: original, action, hint, onSubmit, onClose }: MessageEditorProps) {
  const [text, setText] = useState(original);
  const isBlank = !/\S/.test(text);
  const submit = () => !isBlank && onSubmit(text).then(onClose, showError);

  function onKeyDown(event: KeyboardEvent) {
    const cancels = event.key === "Escape" && !isComposing(event.nativeEvent);
    if (!cancels && !isChordFor("send", event.nativeEvent)) return;
    event.preventDefault();
    event.stopPropagation();
    if (cancels) onClose();
    else submit();
  }

  return (
    <div className={styles.editor}>
      <textarea
        // biome-ignore lint/a11y/noAutofocus: the user has just asked to edit this text
        autoFocus
        aria-label="Edited text"
        spellCheck={false}
        value={text}
        onFocus={({ target }) => target.setSelectionRange(text.length, text.length)}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      <div className={styles.editorBar}>
        <span>{hint}</span>
        <Button variant="quiet" onClick={onClose}>
          Cancel
        </Button>
        <Button variant="primary" disabled={isBlank} onClick={submit}>
          {action}
        </Button>
      </div>
    </div>
  );
}
