import type { ImagePart, UserPart } from "../../main/protocol/messages.ts";
import { textOf } from "../../main/protocol/text.ts";
import { LinkedText } from "../files/FileLink.tsx";
import { useHostQuery } from "../host/queries.ts";
import { SentAttachments } from "./SentAttachments.tsx";
import styles from "./Transcript.module.css";

/** Plain text, then any attachments and images. */
export function Content({ conversationId, parts }: { conversationId: string; parts: UserPart[] }) {
  return (
    <>
      <div className={styles.part}>
        <LinkedText text={textOf(parts)} />
      </div>
      <SentAttachments parts={parts.filter((part) => part.type === "attachment")} />
      {parts.map(
        (part) => part.type === "image" && <StoredImage key={part.id} conversationId={conversationId} image={part} />,
      )}
    </>
  );
}

export function StoredImage({ conversationId, image }: { conversationId: string; image: ImagePart }) {
  const { data, error } = useHostQuery("conversations.image", { id: conversationId, imageId: image.id });
  if (error) return <div>Could not load the image: {error.message}</div>;
  return (
    data && <img className={styles.image} src={`data:${image.mediaType};base64,${data}`} alt="Sent to the model" />
  );
}
