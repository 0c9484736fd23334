import { useMemo, useState } from "react";
import type { UncommittedFile } from "../../main/protocol/methods/git.ts";
import type { DiffHunk } from "../../main/protocol/views/diff.ts";
import { type Line, rowsOf } from "../diff/rows.ts";
import { savedValue, useStore } from "../ui/store.ts";
import { lineKey } from "./comments.ts";
import { isLockFile } from "./files.ts";
import { fileMark, hunkMark, marksOf, setMarks } from "./progress.ts";
import { type Source, useDiff } from "./source.ts";

export const whitespaceHidden = savedValue("changes.hideWhitespace", false);

/** Lines further down a hunk may not be drawn yet, so a comment there could not take the keyboard. */
const FIRST_SCREEN = 30;
const NO_HUNKS: DiffHunk[] = [];

interface Cursor {
  path?: string;
  /** Where the file stood in the list, for when it leaves it. */
  index: number;
  hunk: number;
  line?: string;
  unfolded?: boolean;
}

export type Review = ReturnType<typeof useReview>;

/** The file, hunk and line that the user is at, and how far they have got. */
export function useReview(source: Source, files: UncommittedFile[]) {
  const [stored, setCursor] = useState<Cursor>({ index: 0, hunk: 0 });
  const found = files.findIndex(({ path }) => path === stored.path);
  const index = found >= 0 ? found : Math.min(stored.index, files.length - 1);
  const file = files[index];
  // Held by name, so that a file which the agent adds above it does not take its place.
  if (file && found < 0) setCursor({ path: file.path, index, hunk: 0 });

  const folded = file !== undefined && isLockFile(file) && !stored.unfolded;
  const { data: shown, error } = useDiff(source, folded || file?.unsaved ? undefined : file);
  const hunks = shown?.diff.hunks ?? NO_HUNKS;
  const hunk = Math.min(stored.hunk, hunks.length - 1);
  const hidesWhitespace = useStore(whitespaceHidden);
  const markList = useStore(marksOf(source.project));
  const marks = useMemo(() => new Set(markList), [markList]);
  const linesAt = (at: number): Line[] => (hunks[at] ? rowsOf(hunks[at], hidesWhitespace).lines : []);
  const isKept = (each: DiffHunk | undefined) => Boolean(file && each && marks.has(hunkMark(file.path, each)));

  function goToFile(at: number, startAt = 0): void {
    if (files[at] && at !== index) setCursor({ path: files[at].path, index: at, hunk: startAt });
  }

  function goToHunk(at: number, line?: string): void {
    if (hunks[at]) setCursor({ ...stored, index, hunk: at, line });
    else if (at < 0) goToFile(index - 1, Number.POSITIVE_INFINITY);
    else goToFile(index + 1);
  }

  /** Until the user picks one, the hunk's first new line, or else its first removed one. */
  function currentLine(lines = linesAt(hunk)): Line | undefined {
    const first = (change: Line["change"]) => lines.slice(0, FIRST_SCREEN).find((line) => line.change === change);
    return lines.find((line) => lineKey(line) === stored.line) ?? first("added") ?? first("removed") ?? lines[0];
  }

  /** Stops at the hunk's edge, and from there goes on into its neighbour. */
  function stepLine(by: number): void {
    const lines = linesAt(hunk);
    const from = lines.indexOf(currentLine(lines) as Line);
    const to = Math.max(0, Math.min(lines.length - 1, from + by));
    const at = to === from ? hunk + Math.sign(by) : hunk;
    const line = at === hunk ? lines[to] : linesAt(at).at(by > 0 ? 0 : -1);
    if (line) goToHunk(at, lineKey(line));
  }

  /** Keeping a file's last open hunk marks the file as viewed. */
  function toggleKept(at: number): void {
    if (!file || !shown || !hunks[at]) return;
    const keeps = !isKept(hunks[at]);
    const settlesFile = !keeps || hunks.every((each, other) => other === at || isKept(each));
    const viewed = settlesFile ? [fileMark({ ...file, version: shown.version })] : [];
    setMarks(source.project, [hunkMark(file.path, hunks[at]), ...viewed], keeps);
    if (keeps) goToHunk(at + 1);
  }

  function toggleViewed(): void {
    if (!file) return;
    const wasViewed = marks.has(fileMark(file));
    setMarks(source.project, [fileMark({ ...file, version: shown?.version ?? file.version })], !wasViewed);
    if (!wasViewed) goToFile(index + 1);
  }

  return {
    ...{ source, files, index, file, shown, error, folded, hunks, hunk, line: stored.line, hidesWhitespace, marks },
    ...{ isKept, goToFile, goToHunk, currentLine, stepLine, toggleKept, toggleViewed },
    stepHunk: (by: 1 | -1) => goToHunk(hunks.length > 0 ? hunk + by : by),
    toggleFolded: () => setCursor({ ...stored, unfolded: !stored.unfolded }),
  };
}
