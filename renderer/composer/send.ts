import type { Queued } from "../../main/protocol/messages.ts";
import type { Params } from "../../main/protocol/methods/index.ts";
import { type Selection, selection } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { createStore } from "../ui/store.ts";
import { createAsChosen } from "../worktrees/choice.ts";
import { appendToDraft, draftOf, prependToDraft } from "./drafts.ts";

export type Choices = Omit<Params<"conversations.configure">, "id">;

/** Counts sends, each of which brings the end of the conversation into view. */
export const sentMessages = createStore(0);

/** By project, so that two quick messages go to one new conversation. */
const creating = new Map<string, Promise<string>>();

async function createConversation(project: string, choices: Choices): Promise<string> {
  const { id } = await createAsChosen({ project, ...choices });
  const created = { project, conversationId: id };
  // Whatever was typed in the meantime moves along.
  const typedSince = draftOf({ project, conversationId: null });
  appendToDraft(created, typedSince.get());
  typedSince.set("");
  const inView = selection.get();
  if (inView?.project === project && inView.conversationId === null) selection.set(created);
  return id;
}

function createOnce(project: string, choices: Choices): Promise<string> {
  const pending = creating.get(project) ?? createConversation(project, choices).finally(() => creating.delete(project));
  creating.set(project, pending);
  return pending;
}

/** Empties the box at once, and puts the text back if the host does not accept it. */
export async function sendDraft(target: Selection, choices: Choices, when?: Queued["when"]): Promise<void> {
  const draft = draftOf(target);
  const text = draft.get();
  let id = target.conversationId;
  draft.set("");
  sentMessages.set(sentMessages.get() + 1);
  try {
    id ??= await createOnce(target.project, choices);
    await request("conversations.send", { id, text, when });
  } catch (error) {
    prependToDraft({ project: target.project, conversationId: id }, text);
    throw error;
  }
}
