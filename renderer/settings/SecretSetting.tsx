import { Trash2 } from "lucide-react";
import { useId } from "react";
import { HIDDEN, type KeyPlace } from "../../main/protocol/methods/settings.ts";
import { type Field, valueAt } from "../../main/protocol/settings/fields.ts";
import { useHostMutation, useHostQuery } from "../host/queries.ts";
import { IconButton } from "../ui/controls.tsx";
import { DraftInput } from "./DraftInput.tsx";
import { Row } from "./layout.tsx";
import { overrideNote } from "./override-note.tsx";
import { useSettings } from "./use-settings.ts";

/** A secret can be typed and removed here, but never read back. */
export function SecretSetting({ field: { path, title, description } }: { field: Field }) {
  const { values, overrides } = useSettings();
  const stored = useHostQuery("settings.secretPlace", { path });
  const save = useHostMutation("settings.setSecret");
  const id = useId();
  const variable = overrides[path.join(".")];
  const written = valueAt(values, path);

  function commit(value: string): boolean {
    if (value) save.mutate({ path, value });
    return true;
  }

  return (
    <Row
      label={title}
      controlId={id}
      description={description}
      note={overrideNote(variable)}
      error={(save.error ?? stored.error)?.message}
    >
      {!variable && Boolean(written || stored.data) && (
        <IconButton label={`Remove ${title}`} onClick={() => save.mutate({ path })}>
          <Trash2 />
        </IconButton>
      )}
      <DraftInput
        id={id}
        type="password"
        aria-describedby={`${id}-about`}
        disabled={Boolean(variable)}
        value=""
        placeholder={variable ? HIDDEN : whereItIs(written, stored.data)}
        onCommit={commit}
      />
    </Row>
  );
}

function whereItIs(written: unknown, place: KeyPlace | null | undefined): string {
  if (written) return written === HIDDEN ? "Written in config.yml" : String(written);
  return place ? `Saved in ${place === "file" ? "a private file" : "the keychain"}` : "Not set";
}
