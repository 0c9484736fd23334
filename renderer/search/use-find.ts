import { createContext, useEffect, useState } from "react";
import { useAction } from "../app/shortcuts.ts";
import { useStore } from "../ui/store.ts";
import { findRequest } from "./open.ts";

/** True inside the row that holds the current match, which should show all its text. */
export const HoldsMatch = createContext(false);

/** A transcript's side of finding. `request` is null while its bar is shut. */
export function useFind(conversationId: string) {
  const request = useStore(findRequest);
  const [foundRow, onFound] = useState<number>();
  useAction("find", () => findRequest.set({ conversationId }));
  useEffect(
    () => () => {
      if (findRequest.get()?.conversationId === conversationId) findRequest.set(null);
    },
    [conversationId],
  );
  return { request: request?.conversationId === conversationId ? request : null, foundRow, onFound };
}
