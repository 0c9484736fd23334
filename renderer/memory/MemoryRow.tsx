import { Pencil, Trash2 } from "lucide-react";
import { type KeyboardEvent, useRef, useState } from "react";
import { MAX_MEMORY_LENGTH, type MemoryPage } from "../../main/protocol/methods/memory.ts";
import { select } from "../app/navigation.ts";
import { useHostMutation } from "../host/queries.ts";
import { settingsTab } from "../settings/open.ts";
import { Button, IconButton } from "../ui/controls.tsx";
import { isComposing } from "../ui/keys.ts";
import styles from "./memory.module.css";

interface Props {
  project: string;
  memory: MemoryPage["items"][number];
}

const ORIGINS = { retained: "Saved in", learned: "Learned from", edited: "Edited by you, from" };

export function MemoryRow({ project, memory }: Props) {
  const [mode, setMode] = useState<"reading" | "editing" | "deleting">("reading");
  const remove = useHostMutation("memory.delete");
  const editButton = useRef<HTMLButtonElement>(null);
  function stopEditing(): void {
    setMode("reading");
    editButton.current?.focus();
  }
  return (
    <li>
      <div className={styles.words}>
        {mode === "editing" ? <Editor project={project} memory={memory} onDone={stopEditing} /> : <p>{memory.text}</p>}
        <Provenance memory={memory} />
        {remove.error && <small role="alert">{remove.error.message}</small>}
      </div>
      <div className={styles.actions}>
        {mode === "deleting" && (
          <Button
            className={styles.danger}
            disabled={remove.isPending}
            onClick={() => remove.mutate({ project, id: memory.id })}
          >
            Delete for good
          </Button>
        )}
        <IconButton label="Edit memory" ref={editButton} onClick={() => setMode("editing")}>
          <Pencil />
        </IconButton>
        <IconButton
          label="Delete memory"
          aria-pressed={mode === "deleting"}
          onClick={() => setMode(mode === "deleting" ? "reading" : "deleting")}
        >
          <Trash2 />
        </IconButton>
      </div>
    </li>
  );
}

function Provenance({ memory: { origin, source, at, context } }: Pick<Props, "memory">) {
  function show(): void {
    settingsTab.set(null);
    if (source) select(source.project, source.id);
  }
  return (
    <small>
      {ORIGINS[origin]}{" "}
      {source ? (
        <button type="button" onClick={show}>
          {source.title}
        </button>
      ) : (
        "a conversation that is not here"
      )}
      {at && ` · ${new Date(at).toLocaleDateString(undefined, { dateStyle: "medium" })}`}
      {context && ` · ${context}`}
    </small>
  );
}

function Editor({ project, memory, onDone }: Props & { onDone(): void }) {
  const [text, setText] = useState(memory.text);
  const edit = useHostMutation("memory.edit");
  function save(): void {
    if (text === memory.text) onDone();
    else if (text.trim()) edit.mutate({ project, id: memory.id, text }, { onSuccess: onDone });
  }
  function onKeyDown(event: KeyboardEvent): void {
    const saves = event.key === "Enter" && !event.shiftKey;
    if (isComposing(event.nativeEvent) || !(saves || event.key === "Escape")) return;
    event.preventDefault();
    // Or Escape would close the settings too.
    event.stopPropagation();
    if (saves) save();
    else onDone();
  }
  return (
    <div className={styles.editor}>
      <textarea
        // biome-ignore lint/a11y/noAutofocus: the user has just asked to edit this text
        autoFocus
        aria-label="Memory text"
        maxLength={MAX_MEMORY_LENGTH}
        value={text}
        onChange={(event) => setText(event.target.value)}
        onKeyDown={onKeyDown}
      />
      {edit.error && <small role="alert">{edit.error.message}</small>}
      <div className={styles.actions}>
        <Button variant="primary" disabled={edit.isPending || !text.trim()} onClick={save}>
          Save
        </Button>
        <Button onClick={onDone}>Cancel</Button>
      </div>
    </div>
  );
}
