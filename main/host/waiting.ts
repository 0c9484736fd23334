import type { WaitingEvent } from "../protocol/topics.ts";
import type { TopicSource } from "./feature.ts";

/** Tells of the approvals that wait in any conversation, whether or not a window shows it. */
export function createWaitingTopic() {
  const listeners = new Set<(event: WaitingEvent) => void>();
  const source: TopicSource<"waiting"> = (_id, emit) => {
    listeners.add(emit);
    return { snapshot: null, close: () => listeners.delete(emit) };
  };
  function announce(event: WaitingEvent): void {
    for (const listener of listeners) listener(event);
  }
  return { source, announce };
}
