import { request } from "../host/client.ts";
import { createStore } from "../ui/store.ts";
import { showError } from "../ui/toasts.tsx";
import type { FileSpot } from "./references.ts";

/** Where the conversation in view works. Relative paths start there. */
export const folderInView = createStore("");

export const viewedFile = createStore<FileSpot | null>(null);

/** In the user's editor, or else in the viewer. */
export async function openFile({ path, line, column }: FileSpot): Promise<void> {
  try {
    const opened = await request("files.open", { project: folderInView.get(), path, line, column });
    viewedFile.set(opened.inEditor ? null : { path: opened.path, line });
  } catch (error) {
    showError(error);
  }
}
