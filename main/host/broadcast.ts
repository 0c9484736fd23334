import type { Topics } from "../protocol/topics.ts";
import type { TopicSource } from "./feature.ts";

/** A topic without a snapshot, whose every subscriber hears every event. */
export function createBroadcast<Name extends "app" | "activity">() {
  const listeners = new Set<(event: Topics[Name]["event"]) => void>();
  const source: TopicSource<Name> = (_id, emit) => {
    listeners.add(emit);
    return { snapshot: null, close: () => listeners.delete(emit) };
  };
  function announce(event: Topics[Name]["event"]): void {
    for (const listener of listeners) listener(event);
  }
  return { source, announce };
}
