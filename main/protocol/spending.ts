import type { Entry } from "./entries.ts";
import type { Usage } from "./messages.ts";

export interface Spent {
  tokens: number;
  /** In US dollars. Null when the price of any part is unknown. */
  cost: number | null;
}

export function tokensOf({ input, output, cacheRead, cacheWrite }: Usage): number {
  return input + output + cacheRead + cacheWrite;
}

/** What the entries cost, their subagents included. */
export function spentOn(entries: readonly Entry[]): Spent {
  return entries.flatMap(chargesOf).reduce(addSpent, { tokens: 0, cost: 0 });
}

export function addSpent(a: Spent, b: Spent): Spent {
  return { tokens: a.tokens + b.tokens, cost: a.cost === null || b.cost === null ? null : a.cost + b.cost };
}

function chargesOf(entry: Entry): Spent[] {
  if ("usage" in entry && entry.usage) return [{ tokens: tokensOf(entry.usage), cost: entry.usage.cost ?? null }];
  // A server that counts nothing is not therefore free.
  if (entry.type === "assistant" && entry.stop === "end") return [{ tokens: 0, cost: null }];
  return entry.type === "result" && entry.view?.kind === "task" ? entry.view.tasks.map(({ spent }) => spent) : [];
}

export function addUsage(a: Usage | undefined, b: Usage | undefined): Usage | undefined {
  if (!a || !b) return a ?? b;
  return {
    input: a.input + b.input,
    output: a.output + b.output,
    cacheRead: a.cacheRead + b.cacheRead,
    cacheWrite: a.cacheWrite + b.cacheWrite,
    cost: a.cost === undefined || b.cost === undefined ? undefined : a.cost + b.cost,
  };
}

export function formatTokens(tokens: number): string {
  return tokens.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 });
}

export function formatCost(cost: number | null): string {
  if (cost === null) return "unknown";
  return `$${cost.toFixed(cost > 0 && cost < 0.1 ? 3 : 2)}`;
}

export function formatSpent({ tokens, cost }: Spent): string {
  return `${formatTokens(tokens)} tokens${cost === null ? "" : `, ${formatCost(cost)}`}`;
}
