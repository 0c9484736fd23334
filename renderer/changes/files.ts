import type { ChangeSource } from "../../main/protocol/methods/changes.ts";
import type { UncommittedFile } from "../../main/protocol/methods/git.ts";
import { baseName } from "../ui/paths.ts";
import type { Source } from "./source.ts";

const LOCK_FILE = /\.(lock|lockb|lockfile|resolved)$|[-.]lock\.(json|ya?ml|hcl)$|^(npm-shrinkwrap\.json|go\.sum)$/i;

export const STATUS_NAMES = { added: "New", modified: "Modified", deleted: "Deleted", renamed: "Renamed" };

export const SOURCE_NAMES: Record<ChangeSource, [short: string, long: string]> = {
  edit: ["edit", "Edited by the agent"],
  bash: ["command", "Changed by a command of the agent's"],
  eval: ["eval", "Changed by code that the agent ran"],
  mcp: ["MCP", "Changed by an MCP tool"],
  subagent: ["subagent", "Changed by a subagent"],
  user: ["you", "Changed by you"],
  uncertain: ["you or agent", "Changed while a command ran, by it or by you"],
};

export function isLockFile({ path }: UncommittedFile): boolean {
  return LOCK_FILE.test(baseName(path));
}

/** What is true of a change besides its lines. */
export function factsOf({ from, mode, link, submodule, conflicted, staged }: UncommittedFile): string[] {
  return [
    from !== undefined && `Renamed from ${from}`,
    mode && `Mode ${mode.from.toString(8)} → ${mode.to.toString(8)}`,
    link && "Symbolic link",
    submodule && "Submodule",
    conflicted && "In conflict",
    staged && (staged === "all" ? "Staged" : "Partly staged"),
  ].filter((fact) => typeof fact === "string");
}

/** The branch's changes are only looked at, as they may lie in commits. */
export function canRevert({ scope }: Source, { unsaved, submodule }: UncommittedFile): boolean {
  return scope !== "branch" && !unsaved && !submodule;
}
