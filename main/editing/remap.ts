import { firstWhere, type Range, shift, widen } from "./ranges.ts";
import type { Replaced, Snapshot, SnapshotStore } from "./snapshots.ts";
import type { TextFile } from "./text-file.ts";

/** Where lines of a tagged view lie in the file now, or undefined when that cannot be proved. */
export type Remap = (range: Range) => Range | undefined;

export function remapFor(snapshots: SnapshotStore, view: Snapshot, live: TextFile): Remap {
  if (view.hash === live.hash) return (range) => range;
  const edits = ownEditsBetween(snapshots, view, snapshots.find(view.path, live));
  if (edits) return (range) => edits.reduce<Range | undefined>((at, edit) => at && follow(at, edit), range);
  const text = snapshots.textOf(view);
  if (!text) return () => undefined;
  const [old, fresh] = [new LineFinder(text), new LineFinder(live)];
  return (range) => locate(range, old, fresh);
}

/** The edits that led from one version to another, if Belay made them all. */
function ownEditsBetween(snapshots: SnapshotStore, from: Snapshot, to: Snapshot | undefined): Replaced[][] | undefined {
  const edits: Replaced[][] = [];
  for (let at = to; at?.origin; at = snapshots.parentOf(at)) {
    edits.push(at.origin.replaced);
    if (at.origin.tag === from.tag) return edits.reverse();
  }
  return undefined;
}

function follow(range: Range, edit: readonly Replaced[]): Range | undefined {
  let moved = 0;
  for (const { start, end, length } of edit) {
    if (start >= range.end) break;
    if (end > range.start) return undefined;
    moved += length - (end - start);
  }
  return shift(range, moved);
}

/** Lines of context above and below. One-sided windows let an edit pass when only a neighbour has changed. */
const WINDOWS = [
  [3, 3],
  [1, 1],
  [2, 0],
  [0, 2],
] as const;

/** A range is proved by a window around it that occurs exactly once in each version; all such windows must agree. */
function locate(range: Range, old: LineFinder, fresh: LineFinder): Range | undefined {
  const moves = new Set<number>();
  for (const [above, below] of WINDOWS) {
    const { start } = widen(range, above, old.lines.length);
    const { end } = widen(range, below, old.lines.length);
    const window = old.lines.slice(start, end);
    const found = old.findOnce(window) === undefined ? undefined : fresh.findOnce(window);
    if (found === undefined) continue;
    // At an edge of the file there is no context to be had, so the edge itself must serve.
    const hasContext = start < range.start || end > range.end;
    const atSameEdge = (above > 0 && found === 0) || (below > 0 && found + window.length === fresh.lines.length);
    if (hasContext || atSameEdge) moves.add(found - start);
  }
  const [move] = moves;
  return move !== undefined && moves.size === 1 ? shift(range, move) : undefined;
}

class LineFinder {
  readonly lines: string[];
  readonly #text: string;
  /** Of the newline before each line. */
  readonly #offsets: number[] = [];

  constructor(file: TextFile) {
    this.lines = file.lines();
    this.#text = enclose(this.lines);
    let offset = 0;
    for (const line of this.lines) {
      this.#offsets.push(offset);
      offset += line.length + 1;
    }
  }

  /** Where these whole lines start, if they occur exactly once. */
  findOnce(lines: readonly string[]): number | undefined {
    const needle = enclose(lines);
    const at = this.#text.indexOf(needle);
    if (at === -1 || this.#text.includes(needle, at + 1)) return undefined;
    return firstWhere(this.#offsets, (offset) => offset >= at);
  }
}

function enclose(lines: readonly string[]): string {
  return `\n${lines.join("\n")}\n`;
}
