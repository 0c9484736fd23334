import type { ImagePart, UserPart } from "../../main/protocol/messages.ts";
import { textOf } from "../../main/protocol/text.ts";
import { useHostQuery } from "../host/queries.ts";
import styles from "./Transcript.module.css";

/** Plain text, then any images. */
export function Content({ conversationId, parts }: { conversationId: string; parts: UserPart[] }) {
  return (
    <>
      <div className={styles.part}>{textOf(parts)}</div>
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
