export function percentile(values: number[], fraction: number) {
  const sorted = values.toSorted((a, b) => a - b);
  return sorted[Math.min(Math.floor(sorted.length * fraction), sorted.length - 1)];
}

export const median = (values: number[]) => percentile(values, 0.5);

/** Milliseconds that each of `runs` calls takes, after `warmUp` calls that do not count. */
export async function timeEach(runs: number, work: (run: number) => unknown, warmUp = 3) {
  const times: number[] = [];
  for (let run = 0; run < warmUp + runs; run++) {
    const started = performance.now();
    await work(run);
    if (run >= warmUp) times.push(performance.now() - started);
  }
  return times;
}

/** Prints rows as a Markdown table, with numbers to three figures. */
export function report(title: string, rows: Record<string, string | number>[]) {
  const columns = [...new Set(rows.flatMap(Object.keys))];
  const cell = (value) => (typeof value === "number" ? Number(value.toPrecision(3)).toLocaleString("en") : value);
  const line = (cells) => `| ${cells.join(" | ")} |`;
  const body = rows.map((row) => line(columns.map((column) => cell(row[column] ?? ""))));
  console.log([`\n${title}\n`, line(columns), line(columns.map(() => "---")), ...body].join("\n"));
}
