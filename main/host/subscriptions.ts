import type { TopicName, Topics, Update } from "../protocol/topics.ts";
import type { TopicSource } from "./feature.ts";

const FRAME_MS = 16;

/** Gives `listener` the snapshot, then numbered batches of events, at most one a frame. Returns the way to end it. */
export async function subscribeBatched<Name extends TopicName>(
  source: TopicSource<Name>,
  id: string,
  listener: (update: Update<Name>) => void,
): Promise<() => void> {
  let events: Topics[Name]["event"][] = [];
  let sequence = 0;
  let flushedAt = Number.NEGATIVE_INFINITY;
  let timer: NodeJS.Timeout | undefined;
  let live = false;
  const flush = () => {
    const batch = events;
    events = [];
    timer = undefined;
    flushedAt = performance.now();
    listener({ sequence: ++sequence, events: batch });
  };
  const schedule = () => {
    if (live && events.length > 0) timer ??= setTimeout(flush, Math.max(0, flushedAt + FRAME_MS - performance.now()));
  };
  const subscription = await source(id, (event) => {
    events.push(event);
    schedule();
  });
  listener({ sequence: 0, snapshot: subscription.snapshot });
  live = true;
  schedule();
  return () => {
    live = false;
    clearTimeout(timer);
    subscription.close();
  };
}
