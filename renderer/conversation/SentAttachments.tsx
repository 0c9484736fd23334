import { useState } from "react";
import type { AttachmentPart } from "../../main/protocol/messages.ts";
import { Chip } from "../composer/Chip.tsx";
import styles from "../composer/chips.module.css";
import { deferred } from "../ui/deferred.tsx";

const Viewer = deferred(async () => (await import("../files/Viewer.tsx")).Viewer);

/** Each opens on exactly what the model was given. */
export function SentAttachments({ parts }: { parts: AttachmentPart[] }) {
  const [open, setOpen] = useState<AttachmentPart>();
  if (parts.length === 0) return null;
  return (
    <ul className={styles.chips} aria-label="Attached">
      {parts.map((part, index) => (
        // biome-ignore lint/suspicious/noArrayIndexKey: a sent message never changes
        <Chip key={index} kind={part.kind} name={part.name} onOpen={() => setOpen(part)} />
      ))}
      {open && (
        <Viewer name={open.name} content={open} plain={open.kind === "mention"} onClose={() => setOpen(undefined)} />
      )}
    </ul>
  );
}
