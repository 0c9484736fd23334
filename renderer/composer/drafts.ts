import type { Draft } from "../../main/protocol/methods/composer.ts";
import type { Selection } from "../app/navigation.ts";
import { isQuickPrompt } from "../app/page.ts";
import { request } from "../host/client.ts";
import { createStore, type Store } from "../ui/store.ts";
import { showError } from "../ui/toasts.tsx";

export const EMPTY_DRAFT: Draft = { text: "", attachments: [] };

const drafts = new Map<string, Store<Draft>>();

/** Each conversation has a draft, and so has each project's next one. The quick prompt's follows it from project to project. */
export function draftOf({ project, conversationId }: Selection): Store<Draft> {
  const key = conversationId ?? `new.${isQuickPrompt ? "quick" : project}`;
  const draft = drafts.get(key) ?? restored(key);
  drafts.set(key, draft);
  return draft;
}

/** Usable at once. Nothing is saved until what the host has kept is in it. */
function restored(key: string): Store<Draft> {
  const draft = createStore(EMPTY_DRAFT);
  const save = () => request("drafts.save", { key, draft: draft.get() }).catch(showError);
  request("drafts.get", { key }).then((kept) => {
    const typed = draft.get();
    draft.set(joinDrafts(kept, typed));
    draft.subscribe(save);
    if (typed !== EMPTY_DRAFT) void save();
  }, showError);
  return draft;
}

export function joinDrafts(...parts: Draft[]): Draft {
  return {
    text: parts.flatMap(({ text }) => text || []).join("\n"),
    attachments: parts.flatMap(({ attachments }) => attachments),
  };
}

export function changeDraft(target: Selection, change: (draft: Draft) => Partial<Draft>): void {
  const draft = draftOf(target);
  draft.set({ ...draft.get(), ...change(draft.get()) });
}

/** What follows the `!`. Markdown's `![`, and `!=` and `!!`, open ordinary text. */
export function shellCommandIn(text: string): string | undefined {
  return /^!(?![[=!])/.test(text) ? text.slice(1) : undefined;
}

/** For text that the user did not type here, which therefore never becomes a shell command or a line of one. */
export function appendToDraft(target: Selection, added: string): void {
  changeDraft(target, (draft) => {
    const { text } = joinDrafts(draft, { text: added, attachments: [] });
    return { text: shellCommandIn(text) === undefined ? text : ` ${text}` };
  });
}

export function isBlank({ text, attachments }: Draft): boolean {
  return !/\S/.test(text) && attachments.length === 0;
}

export async function attach(target: Selection, name: string, content: Blob, pasted = false): Promise<void> {
  const item = await request("attachments.add", { name, bytes: new Uint8Array(await content.arrayBuffer()), pasted });
  changeDraft(target, ({ attachments }) => ({ attachments: [...attachments, item] }));
}
