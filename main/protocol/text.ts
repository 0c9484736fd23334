import type { AttachmentPart, ReplyPart, UserPart } from "./messages.ts";

/** The text parts of a message, without its attachments, images, reasoning or calls. */
export function textOf(parts: readonly (UserPart | ReplyPart)[]): string {
  return parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n\n");
}

/** All that the user wrote or pasted. */
export function wordsOf(parts: readonly UserPart[]): string {
  return parts.flatMap((part) => (part.type === "text" || isPaste(part) ? part.text : [])).join("\n\n");
}

export function isPaste(part: UserPart): part is AttachmentPart {
  return part.type === "attachment" && part.kind === "paste";
}

/** Splits at blanks. Quotes keep several words together, and nothing else is special. */
export function splitWords(text: string): string[] {
  const words = text.matchAll(/"([^"]*)"(?!\S)|'([^']*)'(?!\S)|\S+/g);
  return Array.from(words, ([word, double, single]) => double ?? single ?? word);
}

export function count(amount: number, one: string, many: string): string {
  return `${amount} ${amount === 1 ? one : many}`;
}

/** The result of a command that succeeded in silence. */
export const NO_OUTPUT = "(no output)";

/** Text from a model or a file must not be able to drive the user's terminal. */
export function printable(text: string): string {
  return text.replace(/(?![\n\t])\p{Cc}/gu, (character) => (character === "\r" ? "" : "\uFFFD"));
}

function ticksFor(text: string, least: number): string {
  let longest = least - 1;
  for (const [run] of text.matchAll(/`+/g)) longest = Math.max(longest, run.length);
  return "`".repeat(longest + 1);
}

/** A Markdown code block that its text cannot end. */
export function fenced(text: string, language = "text"): string {
  const fence = ticksFor(text, 3);
  return `${fence}${/^[\w+#.-]*/.exec(language)?.[0]}\n${text.replace(/\n$/, "")}\n${fence}`;
}
