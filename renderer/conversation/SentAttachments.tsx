import { use, useState } from "react";
import type { AttachmentPart } from "../../main/protocol/messages.ts";
import { isPaste } from "../../main/protocol/text.ts";
import { Chip } from "../composer/Chip.tsx";
import styles from "../composer/chips.module.css";
import { HoldsMatch } from "../search/use-find.ts";
import { deferred } from "../ui/deferred.tsx";
import card from "./ToolCard.module.css";
import text from "./Transcript.module.css";

const Viewer = deferred(async () => (await import("../files/Viewer.tsx")).Viewer);

/** Each opens on exactly what the model was given. */
export function SentAttachments({ parts }: { parts: AttachmentPart[] }) {
  const [open, setOpen] = useState<AttachmentPart>();
  if (parts.length === 0) return null;
  const pasted = use(HoldsMatch) && parts.flatMap((part) => (isPaste(part) ? part.text : [])).join("\n\n");
  return (
    <>
      <ul className={styles.chips} aria-label="Attached">
        {parts.map((part, index) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a sent message never changes
          <Chip key={index} kind={part.kind} name={part.name} onOpen={() => setOpen(part)} />
        ))}
        {open && (
          <Viewer name={open.name} content={open} plain={open.kind === "mention"} onClose={() => setOpen(undefined)} />
        )}
      </ul>
      {pasted && <div className={`${card.result} ${text.part}`}>{pasted}</div>}
    </>
  );
}
