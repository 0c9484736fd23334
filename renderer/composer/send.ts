import { parseCommand } from "../../main/protocol/commands.ts";
import type { Queued } from "../../main/protocol/messages.ts";
import type { Draft } from "../../main/protocol/methods/composer.ts";
import type { Params } from "../../main/protocol/methods/index.ts";
import { type Selection, selection } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { createStore } from "../ui/store.ts";
import { showError } from "../ui/toasts.tsx";
import { createAsChosen } from "../worktrees/choice.ts";
import { arriving } from "./attaching.ts";
import { changeDraft, draftOf, EMPTY_DRAFT, isBlank, joinDrafts, shellCommandIn } from "./drafts.ts";
import { windowCommandIn } from "./window-commands.ts";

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
  draftOf(created).set(typedSince.get());
  typedSince.set(EMPTY_DRAFT);
  const inView = selection.get();
  if (inView?.project === project && inView.conversationId === null) selection.set(created);
  return id;
}

function createOnce(project: string, choices: Choices): Promise<string> {
  const pending = creating.get(project) ?? createConversation(project, choices).finally(() => creating.delete(project));
  creating.set(project, pending);
  return pending;
}

/** Empties the box at once, and puts the draft back if it is not accepted. */
export async function sendDraft(
  target: Selection,
  choices: Omit<Choices, "model"> & { model?: string | null },
  when?: Queued["when"],
): Promise<void> {
  if (arriving.size > 0) await Promise.all(arriving);
  const { project } = target;
  const draft = draftOf(target).get();
  const { text } = draft;
  const command = shellCommandIn(text);
  const runInWindow = windowCommandIn(text);
  if (isBlank(draft)) return;
  if (command?.trim() === "") throw new Error("Type a command after the !");
  if (choices.model === null && command === undefined && !parseCommand(text)) throw new Error("Choose a model first.");

  let id = target.conversationId;
  const putBack = (unsent: Draft) => changeDraft({ project, conversationId: id }, (since) => joinDrafts(unsent, since));
  draftOf(target).set(EMPTY_DRAFT);
  try {
    if (runInWindow) {
      await runInWindow(target);
      return putBack({ ...draft, text: "" });
    }
    sentMessages.set(sentMessages.get() + 1);
    id ??= await createOnce(project, { ...choices, model: choices.model ?? undefined });
    const receipt = await (command === undefined
      ? request("conversations.send", { id, ...draft, when })
      : request("conversations.shell", { id, command }));
    if (!receipt?.attached) putBack({ ...draft, text: "" });
  } catch (error) {
    putBack(draft);
    throw error;
  }
  request("prompts.add", { project, id, text }).catch(showError);
}

/** Sends a message that Belay has put together, and leaves the draft alone. A running turn finishes first. */
export async function sendText({ project, conversationId }: Selection, text: string): Promise<void> {
  sentMessages.set(sentMessages.get() + 1);
  await request("conversations.send", { id: conversationId ?? (await createOnce(project, {})), text, when: "later" });
}
