/** Lines `start` up to but not including `end`, counted from 0. */
export interface Range {
  start: number;
  end: number;
}

export function lineRange(index: number): Range {
  return { start: index, end: index + 1 };
}

/** Sorted, without empty ranges, and with those that touch joined. */
export function union(ranges: readonly Range[]): Range[] {
  const joined: Range[] = [];
  for (const { start, end } of ranges.toSorted((a, b) => a.start - b.start)) {
    const last = joined.at(-1);
    if (start >= end) continue;
    if (last && start <= last.end) last.end = Math.max(last.end, end);
    else joined.push({ start, end });
  }
  return joined;
}

/** The parts of `range` inside `set`, which comes from `union`. */
export function within(set: readonly Range[], range: Range): Range[] {
  const parts: Range[] = [];
  for (let index = firstWhere(set, ({ end }) => end > range.start); index < set.length; index++) {
    const { start, end } = set[index] as Range;
    if (start >= range.end) break;
    parts.push({ start: Math.max(start, range.start), end: Math.min(end, range.end) });
  }
  return parts;
}

/** The first stretch of `range` that `set` lacks. */
export function firstGap(set: readonly Range[], range: Range): Range | undefined {
  let start = range.start;
  for (const part of within(set, range)) {
    if (part.start > start) return { start, end: part.start };
    start = part.end;
  }
  return start < range.end ? { start, end: range.end } : undefined;
}

/** From the start of the first to the end of the last. */
export function spanOf(sorted: readonly Range[]): Range {
  return { start: sorted[0]?.start ?? 0, end: sorted.at(-1)?.end ?? 0 };
}

export function widen({ start, end }: Range, lines: number, lineCount: number): Range {
  return { start: Math.min(Math.max(0, start - lines), lineCount), end: Math.min(end + lines, lineCount) };
}

export function shift({ start, end }: Range, lines: number): Range {
  return { start: start + lines, end: end + lines };
}

/** As a person numbers lines: "line 4" or "lines 4-6". */
export function describeRange({ start, end }: Range): string {
  return end - start === 1 ? `line ${end}` : `lines ${start + 1}-${end}`;
}

/** Binary search: the first index from which `holds` is true, or the length. */
export function firstWhere<Item>(sorted: readonly Item[], holds: (item: Item) => boolean): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(sorted[middle] as Item)) high = middle;
    else low = middle + 1;
  }
  return low;
}
