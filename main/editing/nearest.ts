import type { Range } from "./ranges.ts";

const MAX_QUOTED_LINES = 30;
const COMPARED_LINES = 5;
const COMPARED_COLUMNS = 200;
const MIN_LIKENESS = 0.4;

/** The lines that look most like `wanted`, whitespace aside. Linear in the size of the file. */
export function nearestLines(lines: readonly string[], wanted: string): Range | undefined {
  const wantedLines = wanted.replace(/\n$/, "").split("\n");
  const probes = wantedLines
    .map((text, offset) => ({ offset, pairs: new Set(letterPairs(text)) }))
    .filter(({ pairs }) => pairs.size > 0)
    .sort((a, b) => b.pairs.size - a.pairs.size)
    .slice(0, COMPARED_LINES);
  const scores = new Float64Array(lines.length);
  let best = 0;
  for (const [index, text] of lines.entries()) {
    const pairs = letterPairs(text);
    for (const probe of probes) {
      const start = Math.max(0, index - probe.offset);
      const shared = pairs.filter((pair) => probe.pairs.has(pair)).length;
      // Mostly how much of the probe is there, since it may be only part of a line; a close length breaks ties.
      const likeness = Math.min(1, shared / probe.pairs.size) * (0.7 + (0.3 * shared) / (pairs.length || 1));
      scores[start] = (scores[start] ?? 0) + likeness / probes.length;
      if ((scores[start] ?? 0) > (scores[best] ?? 0)) best = start;
    }
  }
  if ((scores[best] ?? 0) < MIN_LIKENESS) return undefined;
  return { start: best, end: best + Math.min(wantedLines.length, MAX_QUOTED_LINES) };
}

function letterPairs(line: string): number[] {
  const letters = line.slice(0, COMPARED_COLUMNS).replace(/\s+/g, "");
  const pairs: number[] = [];
  for (let at = 1; at < letters.length; at++) pairs.push((letters.charCodeAt(at - 1) << 14) ^ letters.charCodeAt(at));
  return pairs;
}

/** For a numbered row: marks tabs, odd spaces, combining accents, and the spaces at either end of its text. */
export function visibleWhitespace(row: string): string {
  return row.replace(/(?:[\s\u200B]|[\u0300-\u036F])+/g, (run, offset: number) => {
    const atEdge = offset === row.indexOf(":") + 1 || offset + run.length === row.length;
    if (run === " " && !atEdge) return run;
    return [...run].map(markOf).join("");
  });
}

function markOf(character: string): string {
  if (character === " ") return "·";
  if (character === "\t") return "→";
  return `<U+${character.charCodeAt(0).toString(16).toUpperCase().padStart(4, "0")}>`;
}
