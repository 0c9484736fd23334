import { UNDO_ACTIONS, UNDO_QUESTIONS, type UndoFile, type UndoPreview } from "../protocol/methods/undo.ts";
import { count } from "../protocol/text.ts";
import type { Outcome } from "./undo.ts";

const MOST_NAMED = 30;
const DONE: Record<UndoFile["action"], string> = { revert: "Changed back", delete: "Deleted", restore: "Restored" };

function some(names: string[], separator = ", "): string {
  const rest = names.length - MOST_NAMED;
  return names.slice(0, MOST_NAMED).join(separator) + (rest > 0 ? ` and ${rest} more` : "");
}

/** The same words serve the user and the model. */
export function describeOutcome(verb: "Undo" | "Redo", { changed, left, irreversible }: Outcome): string {
  const named = Object.entries(DONE).flatMap(([action, word]) => {
    const paths = changed.filter((file) => file.action === action).map(({ path }) => path);
    return paths.length > 0 ? `${word}: ${some(paths)}.` : [];
  });
  const what = verb === "Undo" ? "reverted the agent's" : "brought back the undone";
  const reasons = left.map(
    ({ path, question = "overlap", partly }) => `${partly ? "part of " : ""}${path} (${UNDO_QUESTIONS[question]})`,
  );
  return [
    changed.length > 0
      ? `${verb} ${what} changes in ${count(changed.length, "file", "files")}.`
      : `${verb} changed no file.`,
    ...named,
    ...(left.length > 0 ? [`Left alone: ${some(reasons)}.`] : []),
    ...(irreversible.length > 0 ? [`Cannot be undone: ${some(irreversible, "; ").replace(/\.$/, "")}.`] : []),
  ].join("\n");
}

export function describePreview({ files, irreversible }: UndoPreview): string {
  const lines = files.map(({ path, action, sources, mixed, question, partly }) => {
    if (question && partly) return `Revert   ${path}, but skip a part (${UNDO_QUESTIONS[question]})`;
    if (question) return `Skip     ${path} (${UNDO_QUESTIONS[question]})`;
    const remarks = [...sources, ...(mixed ? ["your own changes stay"] : [])].join(", ");
    return `${UNDO_ACTIONS[action].padEnd(8)} ${path}${remarks && ` (${remarks})`}`;
  });
  const limits = irreversible.length > 0 ? ["Cannot be undone:", ...irreversible.map((line) => `  ${line}`)] : [];
  return [...(lines.length > 0 ? lines : ["No file would change."]), ...limits].join("\n");
}
