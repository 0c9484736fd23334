import type { Entry } from "../protocol/entries.ts";

const SKILL = /skill:\/\/[^/":]+/;

/** What the log knows exactly, and so is not left to a summary: the task list, and the skills that were read. */
export function workInHand(branch: readonly Entry[]): string[] {
  return [...openTasks(branch), ...skillsRead(branch)];
}

function openTasks(branch: readonly Entry[]): string[] {
  const lists = branch.flatMap((entry) =>
    entry.type === "result" && entry.status === "ok" && entry.view?.kind === "todo" ? [entry.view.items] : [],
  );
  const items = lists.at(-1) ?? [];
  if (items.every(({ status }) => status === "done")) return [];
  return [["Your task list:", ...items.map(({ text, status }) => `- [${status}] ${text}`)].join("\n")];
}

function skillsRead(branch: readonly Entry[]): string[] {
  const addresses = branch
    .flatMap((entry) => (entry.type === "assistant" ? entry.parts : []))
    .flatMap((part) =>
      part.type === "toolCall" && part.name === "read" ? (SKILL.exec(part.arguments)?.[0] ?? []) : [],
    );
  if (addresses.length === 0) return [];
  return [`You have used ${[...new Set(addresses)].join(", ")}. Read again any that the work still needs.`];
}
