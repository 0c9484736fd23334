import { attachedTo } from "../../main/protocol/attachments.ts";
import type { UserPart } from "../../main/protocol/messages.ts";
import { count, textOf } from "../../main/protocol/text.ts";
import type { Selection } from "../app/navigation.ts";
import { request } from "../host/client.ts";
import { showError } from "../ui/toasts.tsx";
import { appendToDraft, attach } from "./drafts.ts";

const LONGEST_UNFOLDED = { characters: 2000, lines: 20 };

/** Attachments that are still on their way into a draft. A send waits for them. */
export const arriving = new Set<Promise<unknown>>();

function track(work: Promise<unknown>): void {
  const settled = work.catch(showError).finally(() => arriving.delete(settled));
  arriving.add(settled);
}

export function isLong(text: string): boolean {
  const { characters, lines } = LONGEST_UNFOLDED;
  return text.length > characters || text.trimEnd().split("\n").length > lines;
}

export function attachPaste(target: Selection, text: string): void {
  const lines = text.trimEnd().split("\n").length;
  const size = lines > 1 ? count(lines, "line", "lines") : count(text.length, "character", "characters");
  track(attach(target, `Pasted text, ${size}`, new Blob([text]), true));
}

/** `folder` is where the conversation works. */
export function attachFiles(target: Selection, folder: string, files: File[]): void {
  track(import("./dropped-files.ts").then(({ takeFiles }) => takeFiles(target, folder, files)));
}

/** Puts a message that was sent in conversation `id` into a draft, with all that was attached to it. */
export async function redraft(target: Selection, id: string, content: UserPart[]): Promise<void> {
  appendToDraft(target, textOf(content));
  for (const part of attachedTo(content)) {
    if (part.type === "attachment") await attach(target, part.name, new Blob([part.text]), part.kind === "paste");
    if (part.type !== "image") continue;
    const base64 = await request("conversations.image", { id, imageId: part.id });
    await attach(target, "Image", new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]));
  }
}
