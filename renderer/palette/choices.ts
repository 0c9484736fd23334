import fuzzysort from "fuzzysort";
import { Folder } from "lucide-react";
import type { Project } from "../../main/protocol/methods/projects.ts";
import type { Choice } from "./Picker.tsx";

const MOST_LISTED = 50;
/** Below this, the letters are scattered over words that have nothing to do with the query. */
const LEAST_SCORE = 0.3;

export function bestMatches(choices: Choice[], query: string): Choice[] {
  if (!query) return choices.slice(0, MOST_LISTED);
  const matches = fuzzysort.go(query, choices, {
    keys: ["label", "detail"],
    limit: MOST_LISTED,
    threshold: LEAST_SCORE,
    // A project's name is in the detail of all its conversations, which must not bury the project.
    scoreFn: (match) => match.score * (match[0]?.score ? 1 : 0.6),
  });
  return matches.map(({ obj }) => obj);
}

export function projectChoices(projects: Project[], onPick: (path: string) => void): Choice[] {
  return projects.map(({ path, name }) => ({
    key: path,
    Icon: Folder,
    label: name,
    detail: path,
    pick: () => onPick(path),
  }));
}
