import type { ConversationStatus } from "../protocol/conversation.ts";
import type { Entry, NewEntry } from "../protocol/entries.ts";
import type { Settings } from "../protocol/settings/index.ts";

export type Choices = Omit<NewEntry<"choices">, "type">;

export function storedChoices(branch: readonly Entry[], interactive: boolean): Choices {
  const { approvalMode, planning, effort, model } = branch.findLast((entry) => entry.type === "choices") ?? {};
  const last = branch.findLast((entry) => entry.type === "choices" || (entry.type === "setup" && !entry.planning));
  return {
    model: last?.type === "setup" ? last.model : model,
    // `auto`, picked in the window with someone watching, does not carry over to a run with nobody there.
    approvalMode: approvalMode === "auto" && !interactive ? undefined : approvalMode,
    planning,
    effort,
  };
}

export function withChoices(earlier: Choices, later: Choices): Choices {
  const made = Object.entries(later).filter(([, value]) => value !== undefined);
  // Models differ in the efforts that they take.
  const switched = later.model !== undefined && later.model !== earlier.model && earlier.model !== undefined;
  return { ...earlier, ...(switched && { effort: undefined }), ...Object.fromEntries(made) };
}

export function inForce(choices: Choices, settings: Settings): Pick<ConversationStatus, keyof Choices> {
  return {
    model: choices.model ?? settings.modelRoles.default ?? null,
    approvalMode: choices.approvalMode ?? settings.tools.approvalMode,
    planning: choices.planning ?? false,
    effort: choices.effort ?? null,
  };
}
