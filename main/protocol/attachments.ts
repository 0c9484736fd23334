import type { UserPart } from "./messages.ts";

export const MAX_ATTACHMENT_MIB = 8;
export const MAX_ATTACHMENT_BYTES = MAX_ATTACHMENT_MIB * 1024 * 1024;

/** What providers accept: 5 MB once in base64. An image that they refuse would fail every later request too. */
export const MAX_IMAGE_BYTES = 3_750_000;

/** What stays when the text is edited. Mentioned files, which come last, are read anew. */
export function attachedTo(content: UserPart[]): UserPart[] {
  const mentions = content.findIndex((part) => part.type === "attachment" && part.kind === "mention");
  return content.slice(0, mentions === -1 ? undefined : mentions).filter(({ type }) => type !== "text");
}
