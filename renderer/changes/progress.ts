import type { DiffHunk } from "../../main/protocol/views/diff.ts";
import { savedStores } from "../ui/store.ts";

/** So that the marks of files long since committed do not pile up. */
const MOST_MARKS = 10_000;

/** By project: the files marked as viewed and the hunks kept, each by its content, so that a change ends the mark. */
export const marksOf = savedStores<string[]>("changes.marks", [], Array.isArray);

export function fileMark({ path, version }: { path: string; version: string }): string {
  return checksum(`${path}\0${version}`);
}

const hunkMarks = new WeakMap<DiffHunk, string>();

/** By its lines and its place in the old version, which reverting another hunk does not move. */
export function hunkMark(path: string, hunk: DiffHunk): string {
  const mark = hunkMarks.get(hunk) ?? checksum([path, hunk.oldStart, ...hunk.lines].join("\n"));
  hunkMarks.set(hunk, mark);
  return mark;
}

export function setMarks(project: string, marks: string[], isSet: boolean): void {
  const store = marksOf(project);
  const others = store.get().filter((mark) => !marks.includes(mark));
  store.set(isSet ? [...others, ...marks].slice(-MOST_MARKS) : others);
}

/** FNV-1a with the length, since the page has no hash that answers at once. */
function checksum(text: string): string {
  let sum = 0x811c9dc5;
  for (let at = 0; at < text.length; at++) sum = Math.imul(sum ^ text.charCodeAt(at), 0x01000193);
  return `${(sum >>> 0).toString(36)}.${text.length.toString(36)}`;
}
