import { createStore } from "../ui/store.ts";

/** The conversation whose undo dialog is open, and the message picked. Without one, its last. */
export const undoRequest = createStore<{ id: string; entryId?: string } | null>(null);
