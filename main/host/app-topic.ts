import type { AppEvent } from "../protocol/topics.ts";
import type { TopicSource } from "./feature.ts";

export function createAppTopic() {
  const listeners = new Set<(event: AppEvent) => void>();
  /** `belay FOLDER` is handled before its window has loaded. */
  let unheardShow: AppEvent | undefined;

  function announce(event: AppEvent): void {
    if (event.type === "show" && listeners.size === 0) unheardShow = event;
    for (const listener of listeners) listener(event);
  }

  const source: TopicSource<"app"> = (_id, emit) => {
    listeners.add(emit);
    if (unheardShow) emit(unheardShow);
    unheardShow = undefined;
    return { snapshot: null, close: () => listeners.delete(emit) };
  };

  return { announce, source };
}
