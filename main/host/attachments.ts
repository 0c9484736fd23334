import type { Picture } from "../output/picture.ts";
import { UsageError } from "../protocol/errors.ts";
import type { DraftItem, UserPart } from "../protocol/messages.ts";
import type { DraftStore } from "../storage/drafts.ts";
import type { Session } from "./session.ts";

export async function pictureIn(bytes: Buffer, name: string): Promise<Picture | undefined> {
  return (await import("../output/picture.ts")).checkImage(bytes, name);
}

export function dataUrlOf({ mediaType, bytes }: Picture): string {
  return `data:${mediaType};base64,${bytes.toString("base64")}`;
}

/** A paste is the user's own words, and goes whole. A file is bounded as a tool's output is. */
export async function partOf({ id, kind, name }: DraftItem, drafts: DraftStore, session: Session): Promise<UserPart> {
  const bytes = await drafts.bytesOf(id);
  if (kind === "paste") return { type: "attachment", kind, name, text: bytes.toString() };
  if (kind === "file") {
    return { type: "attachment", kind, name, text: session.limitOutput(session.keyFilter().hide(bytes.toString())) };
  }
  const { ref, takesImages } = await session.scope.model();
  if (!takesImages) throw new UsageError(`${ref} cannot see images. Remove ${name}, or pick another model.`);
  const picture = await pictureIn(bytes, name);
  if (!picture) throw new UsageError(`${name} is damaged. Remove it and add it again.`);
  return session.transcript.images.save(picture.mediaType, bytes);
}
