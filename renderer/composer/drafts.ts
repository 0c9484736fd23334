import type { Selection } from "../app/navigation.ts";
import { isQuickPrompt } from "../app/page.ts";
import { type Store, savedValue } from "../ui/store.ts";

const drafts = new Map<string, Store<string>>();

/** Each conversation has a draft, and so has each project's next one. The quick prompt's follows it from project to project. */
export function draftOf({ project, conversationId }: Selection): Store<string> {
  const key = `draft.${conversationId ?? `new.${isQuickPrompt ? "quick" : project}`}`;
  const draft = drafts.get(key) ?? savedValue(key, "");
  drafts.set(key, draft);
  return draft;
}

const joined = (...texts: string[]) => texts.filter(Boolean).join("\n");

export function appendToDraft(target: Selection, text: string): void {
  const draft = draftOf(target);
  draft.set(joined(draft.get(), text));
}

export function prependToDraft(target: Selection, text: string): void {
  const draft = draftOf(target);
  draft.set(joined(text, draft.get()));
}
