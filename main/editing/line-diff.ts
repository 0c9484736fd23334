import { firstWhere, type Range } from "./ranges.ts";

/** Lines `old` of one version gave way to lines `fresh` of the other. */
export interface Difference {
  old: Range;
  fresh: Range;
}

/** Myers' search costs the square of this, at most; a stretch that differs by more counts as replaced whole. */
const MAX_EDIT_LENGTH = 200;

/** Narrows a difference by the lines that both sides start and end with. */
export function trimCommon(before: readonly string[], after: readonly string[], whole: Difference): Difference {
  const old = { ...whole.old };
  const fresh = { ...whole.fresh };
  const bothHaveLines = () => old.start < old.end && fresh.start < fresh.end;
  while (bothHaveLines() && before[old.start] === after[fresh.start]) {
    old.start++;
    fresh.start++;
  }
  while (bothHaveLines() && before[old.end - 1] === after[fresh.end - 1]) {
    old.end--;
    fresh.end--;
  }
  return { old, fresh };
}

/** A patience diff: lines that occur once on each side split the work, which keeps a large rewrite near linear. */
export async function diffLines(before: readonly string[], after: readonly string[]): Promise<Difference[]> {
  const differences: Difference[][] = [];
  let from = { old: 0, fresh: 0 };
  for (const to of [...uniquePairs(before, after), { old: before.length, fresh: after.length }]) {
    const gap = { old: { start: from.old, end: to.old }, fresh: { start: from.fresh, end: to.fresh } };
    const trimmed = trimCommon(before, after, gap);
    differences.push(isPlain(trimmed) ? [trimmed] : await diffGap(before, after, trimmed));
    from = { old: to.old + 1, fresh: to.fresh + 1 };
  }
  return differences.flat().filter(({ old, fresh }) => old.start < old.end || fresh.start < fresh.end);
}

/** Whether a trimmed difference can have no common line left in it. */
export function isPlain({ old, fresh }: Difference): boolean {
  return (old.end - old.start) * (fresh.end - fresh.start) <= 1;
}

async function diffGap(before: readonly string[], after: readonly string[], gap: Difference): Promise<Difference[]> {
  const { diffArrays } = await import("diff");
  const sides = [before.slice(gap.old.start, gap.old.end), after.slice(gap.fresh.start, gap.fresh.end)] as const;
  const parts = diffArrays(...sides, { maxEditLength: MAX_EDIT_LENGTH });
  if (!parts) return [gap];
  const differences: Difference[] = [];
  let [old, fresh] = [gap.old.start, gap.fresh.start];
  let open: Difference | undefined;
  for (const { added, removed, count } of parts) {
    if (!added && !removed) open = undefined;
    else if (!open) {
      open = { old: { start: old, end: old }, fresh: { start: fresh, end: fresh } };
      differences.push(open);
    }
    if (!added) old += count;
    if (!removed) fresh += count;
    if (open) [open.old.end, open.fresh.end] = [old, fresh];
  }
  return differences;
}

interface Pair {
  old: number;
  fresh: number;
  previous?: Pair;
}

/** The longest run of lines that occur once on each side and in the same order. */
function uniquePairs(before: readonly string[], after: readonly string[]): Pair[] {
  const inAfter = uniquePositions(after);
  const runEnds: Pair[] = [];
  for (const [text, old] of uniquePositions(before)) {
    const fresh = inAfter.get(text) ?? REPEATED;
    if (old === REPEATED || fresh === REPEATED) continue;
    const length = firstWhere(runEnds, (pair) => pair.fresh > fresh);
    runEnds[length] = { old, fresh, previous: runEnds[length - 1] };
  }
  const run: Pair[] = [];
  for (let pair = runEnds.at(-1); pair; pair = pair.previous) run.push(pair);
  return run.reverse();
}

const REPEATED = -1;

function uniquePositions(lines: readonly string[]): Map<string, number> {
  const positions = new Map<string, number>();
  for (const [index, text] of lines.entries()) positions.set(text, positions.has(text) ? REPEATED : index);
  return positions;
}
