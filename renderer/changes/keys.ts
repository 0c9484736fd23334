import type { KeyboardEvent } from "react";
import type { ActionId } from "../../main/protocol/actions.ts";
import { isChordFor } from "../app/chords.ts";
import { openFile } from "../files/open.ts";
import type { Pane } from "./pane.ts";
import { whitespaceHidden } from "./use-review.ts";

type Table = Partial<Record<ActionId, (pane: Pane) => void>>;

const PAGE_LINES = 20;

const MOVES: Table = {
  nextHunk: ({ review }) => review.stepHunk(1),
  previousHunk: ({ review }) => review.stepHunk(-1),
  nextFile: ({ review }) => review.goToFile(review.index + 1),
  previousFile: ({ review }) => review.goToFile(review.index - 1),
  nextLine: ({ review }) => review.stepLine(1),
  previousLine: ({ review }) => review.stepLine(-1),
  nextPage: ({ review }) => review.stepLine(PAGE_LINES),
  previousPage: ({ review }) => review.stepLine(-PAGE_LINES),
};

/** These do not repeat while their key is held. */
const DEEDS: Table = {
  keepHunk: ({ review }) => review.toggleKept(review.hunk),
  revertHunk: ({ review, reverting }) => review.hunk >= 0 && reverting.revert(review.hunk),
  revertFile: ({ reverting }) => reverting.revert(),
  undoRevert: ({ reverting }) => reverting.undo(),
  pickHunk: (pane) => (pane.review.hunk >= 0 ? pickHunk(pane, pane.review.hunk) : pickFile(pane)),
  pickFile,
  markViewed: ({ review }) => review.toggleViewed(),
  unfoldFile: ({ review }) => review.toggleFolded(),
  toggleWhitespace: () => whitespaceHidden.set(!whitespaceHidden.get()),
  openInEditor,
  comment({ review, comments }) {
    const line = review.currentLine();
    if (review.file && line) comments.open(review.file.path, line);
  },
};

export function openInEditor({ review }: Pane): void {
  if (review.file) openFile({ path: review.file.path, line: review.currentLine()?.newNumber });
}

function pickFile({ review: { file }, picks }: Pane): void {
  if (file && !file.uncommittable) picks?.toggleFile(file);
}

export function pickHunk({ review: { file, shown, hunks }, picks }: Pane, hunk: number): void {
  if (file && shown) picks?.toggleHunk({ path: file.path, version: shown.version }, hunk, hunks.length);
}

export function handleKey(pane: Pane, event: KeyboardEvent): void {
  if ((event.target as Element).closest("textarea, select, [data-own-keys]")) return;
  const table = event.repeat ? MOVES : { ...MOVES, ...DEEDS };
  const id = (Object.keys(table) as ActionId[]).find((each) => isChordFor(each, event.nativeEvent));
  if (!id) return;
  event.preventDefault();
  pane.focus();
  table[id]?.(pane);
}
