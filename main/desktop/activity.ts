import { EventEmitter } from "node:events";
import type { Host } from "../host/index.ts";
import type { ActivityEvent } from "../protocol/topics.ts";

/** The conversations that have a turn running, whether or not a window shows them. */
export class Activity extends EventEmitter<{ change: [ActivityEvent] }> {
  readonly #running = new Map<string, ActivityEvent>();

  constructor(host: Host) {
    super();
    void host.subscribe("activity", "", (update) => {
      if (!("events" in update)) return;
      // A turn that a queued message follows at once has not ended for the user.
      for (const event of new Map(update.events.map((each) => [each.id, each])).values()) {
        if (event.running) this.#running.set(event.id, event);
        else this.#running.delete(event.id);
        this.emit("change", event);
      }
    });
  }

  get running(): ActivityEvent[] {
    return [...this.#running.values()];
  }

  get waitingCount(): number {
    return this.running.reduce((sum, { waiting }) => sum + waiting.length, 0);
  }
}

export function isQuestion({ waiting }: ActivityEvent): boolean {
  return waiting[0] === "ask";
}
