import { fenced } from "../../main/protocol/text.ts";
import type { Line } from "../diff/rows.ts";
import { savedStores } from "../ui/store.ts";

const QUOTED_CHARACTERS = 300;

export interface Comment {
  id: string;
  path: string;
  /** `old` is for a line that was removed. */
  side: "old" | "new";
  number: number;
  /** The line as it was when the comment was written. */
  quote: string;
  text: string;
}

/** The drafts of each conversation, and of each project's next one. */
export const commentsOf = savedStores<Comment[]>("changes.comments", [], Array.isArray);

export function anchorOf({ text, oldNumber = 0, newNumber }: Line): Pick<Comment, "side" | "number" | "quote"> {
  const quote = text.slice(0, QUOTED_CHARACTERS);
  return newNumber === undefined
    ? { side: "old", number: oldNumber, quote }
    : { side: "new", number: newNumber, quote };
}

export function lineKey({ oldNumber, newNumber }: Line): string {
  return newNumber === undefined ? `old ${oldNumber}` : `new ${newNumber}`;
}

/** A comment follows its line as the file changes: it belongs to the nearest one that still reads the same. */
export function lineOf(comment: Comment, lines: readonly Line[]): Line | undefined {
  const distance = (line: Line) => Math.abs(anchorOf(line).number - comment.number);
  const alike = lines.filter((line) => anchorOf(line).side === comment.side && anchorOf(line).quote === comment.quote);
  return alike.sort((a, b) => distance(a) - distance(b))[0];
}

export function placeOf({ path, side, number }: Comment): string {
  return side === "old" ? `${path}, removed line ${number}` : `${path}:${number}`;
}

export function asMessage(comments: readonly Comment[]): string {
  const inOrder = comments.toSorted((a, b) => a.path.localeCompare(b.path) || a.number - b.number);
  const parts = inOrder.map((comment) => `${placeOf(comment)}\n${fenced(comment.quote)}\n${comment.text.trim()}`);
  return ["Please address my review comments.", ...parts].join("\n\n");
}
