import { useRef } from "react";
import type { Queued } from "../../main/protocol/messages.ts";
import { isChordFor } from "../app/chords.ts";
import type { Selection } from "../app/navigation.ts";
import { editedMessage } from "../conversation/Queue.tsx";
import { request } from "../host/client.ts";
import { showError } from "../ui/toasts.tsx";
import { changeDraft, draftOf } from "./drafts.ts";

/** Up and Down walk through earlier prompts, from an empty box and for as long as the recalled text is unchanged. */
export function useRecall(target: Selection, lastQueued: Queued | undefined) {
  const walk = useRef({ prompts: [] as string[], at: -1 });
  const isRecalled = (text: string) => walk.current.prompts[walk.current.at] === text;

  function show(at: number) {
    walk.current.at = Math.min(at, walk.current.prompts.length - 1);
    changeDraft(target, () => ({ text: walk.current.prompts[walk.current.at] ?? "" }));
  }

  async function begin() {
    const { project, conversationId: id } = target;
    if (id && lastQueued) return editedMessage.set({ id, message: lastQueued });
    const prompts = await request("prompts.list", { project });
    if (draftOf(target).get().text !== "") return;
    walk.current.prompts = prompts;
    show(0);
  }

  /** False when the key is left to move the caret. */
  function step(key: KeyboardEvent, { value, selectionStart }: HTMLTextAreaElement): boolean {
    const goesBack = isChordFor("previousPrompt", key);
    if (!goesBack && !isChordFor("nextPrompt", key)) return false;
    const passed = goesBack ? value.slice(0, selectionStart) : value.slice(selectionStart);
    if (goesBack && value === "") begin().catch(showError);
    else if (!isRecalled(value) || passed.includes("\n")) return false;
    else show(walk.current.at + (goesBack ? 1 : -1));
    return true;
  }

  return step;
}
