import { Pencil, Trash2 } from "lucide-react";
import { useRef, useState } from "react";
import type { MemoryPage } from "../../main/protocol/methods/memory.ts";
import { select } from "../app/navigation.ts";
import { MessageEditor } from "../conversation/MessageEditor.tsx";
import { request } from "../host/client.ts";
import { useHostMutation } from "../host/queries.ts";
import { settingsTab } from "../settings/open.ts";
import { Button, IconButton } from "../ui/controls.tsx";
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
  const save = async (text: string) => text === memory.text || request("memory.edit", { project, id: memory.id, text });
  function stopEditing(): void {
    setMode("reading");
    editButton.current?.focus();
  }
  return (
    <li>
      <div className={styles.words}>
        {mode === "editing" ? (
          <MessageEditor text={memory.text} action="Save" onSubmit={save} onClose={stopEditing} />
        ) : (
          <p>{memory.text}</p>
        )}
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
