import { useEffect, useState } from "react";
import { type ConversationState, reduceConversation } from "../../main/protocol/conversation.ts";
import { subscribe } from "./client.ts";

interface Watched {
  state?: ConversationState;
  error?: string;
}

/** Neither field is set while the snapshot is on its way. While it is not followed, the last state stays. */
export function useConversation(id: string | null, follows = true): Watched {
  const [watched, setWatched] = useState<Watched & { id: string }>();
  useEffect(() => {
    if (id === null || !follows) return;
    return subscribe("conversation", id, {
      onSnapshot: (state) => setWatched({ id, state }),
      onEvents: (events) =>
        setWatched((last) => (last?.state ? { id, state: events.reduce(reduceConversation, last.state) } : last)),
      onError: (error) => setWatched({ id, error }),
    });
  }, [id, follows]);
  if (watched && watched.id !== id) setWatched(undefined);
  return watched?.id === id ? watched : {};
}
