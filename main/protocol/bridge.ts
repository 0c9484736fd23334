import type { ShellEvent } from "./methods/desktop.ts";
import type { MethodName, Params, Result } from "./methods/index.ts";
import type { TopicName } from "./topics.ts";

export const CHANNELS = {
  request: "belay:request",
  subscribe: "belay:subscribe",
  unsubscribe: "belay:unsubscribe",
  update: "belay:update",
  shell: "belay:shell",
} as const;

/** Errors cross IPC as data, because Electron rewrites the message of a thrown one. */
export type Outcome<Value> = { ok: true; value: Value } | { ok: false; message: string };

/** All that a page can reach, as `window.belay`. */
export interface Bridge {
  platform: string;
  request<Name extends MethodName>(method: Name, params: Params<Name>): Promise<Outcome<Result<Name>>>;
  /** Returns the function that ends the subscription. Updates come as `parcels.ts` packs them. */
  subscribe(
    topic: TopicName,
    id: string,
    onParcel: (parcel: string) => void,
    onError: (message: string) => void,
  ): () => void;
  /** A page has one such listener. It first gets the events that came before it. */
  onShellEvent(listener: (event: ShellEvent) => void): void;
  /** The path of a dropped `File`; empty when it has none. */
  pathOf(file: object): string;
}
