import { useEffect, useState } from "react";
import { type ConversationState, reduceConversation } from "../../main/protocol/conversation.ts";
import { subscribe } from "./client.ts";

interface Watched {
  state?: ConversationState;
  error?: string;
}

/** Neither field is set while the snapshot is on its way. */
export function useConversation(id: string | null): Watched {
  const [watched, setWatched] = useState<Watched & { id: string }>();
  useEffect(() => {
    if (id === null) return;
    const unsubscribe = subscribe("conversation", id, {
      onSnapshot: (state) => setWatched({ id, state }),
      onEvents: (events) =>
        setWatched((last) => (last?.state ? { id, state: events.reduce(reduceConversation, last.state) } : last)),
      onError: (error) => setWatched({ id, error }),
    });
    return () => {
      unsubscribe();
      setWatched(undefined);
    };
  }, [id]);
  return watched?.id === id ? watched : {};
}
