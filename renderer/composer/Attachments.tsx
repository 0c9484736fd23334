import { X } from "lucide-react";
import { useState } from "react";
import type { DraftItem } from "../../main/protocol/messages.ts";
import { focusComposer, type Selection } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { useHostQuery } from "../host/queries.ts";
import { IconButton } from "../ui/controls.tsx";
import { deferred } from "../ui/deferred.tsx";
import { showError } from "../ui/toasts.tsx";
import { Chip } from "./Chip.tsx";
import styles from "./chips.module.css";
import { changeDraft } from "./drafts.ts";

const Viewer = deferred(async () => (await import("../files/Viewer.tsx")).Viewer);

interface AttachmentsProps {
  target: Selection;
  items: DraftItem[];
  model?: string | null;
}

export function Attachments({ target, items, model }: AttachmentsProps) {
  const hasImages = items.some(({ kind }) => kind === "image");
  const sees = useHostQuery("models.takesImages", { model: model ?? "" }, hasImages && Boolean(model)).data;

  function remove({ id }: DraftItem) {
    changeDraft(target, ({ attachments }) => ({ attachments: attachments.filter((item) => item.id !== id) }));
    request("attachments.remove", { id }).catch(showError);
    focusComposer();
  }

  return (
    <div className={styles.tray}>
      <ul className={styles.chips} aria-label="Attachments">
        {items.map((item) => (
          <Item key={item.id} item={item} onRemove={() => remove(item)} />
        ))}
      </ul>
      {hasImages && sees === false && (
        <p role="status" className={styles.warning}>
          This model cannot see images. Remove them, or pick another model.
        </p>
      )}
    </div>
  );
}

function Item({ item: { id, kind, name }, onRemove }: { item: DraftItem; onRemove(): void }) {
  const [open, setOpen] = useState(false);
  const { data, error } = useHostQuery("attachments.read", { id }, open || kind === "image");
  return (
    <Chip kind={kind} name={name} image={data && "image" in data ? data.image : undefined} onOpen={() => setOpen(true)}>
      <IconButton label={`Remove ${name}`} onClick={onRemove}>
        <X />
      </IconButton>
      {open && <Viewer name={name} content={data} error={error} onClose={() => setOpen(false)} />}
    </Chip>
  );
}
