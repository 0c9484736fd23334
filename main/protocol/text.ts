import type { ContentPart, ReplyPart } from "./messages.ts";

/** The text parts of a message, without its images, reasoning or calls. */
export function textOf(parts: readonly (ContentPart | ReplyPart)[]): string {
  return parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
}

export function count(amount: number, one: string, many: string): string {
  return `${amount} ${amount === 1 ? one : many}`;
}

/** The result of a command that succeeded in silence. */
export const NO_OUTPUT = "(no output)";
