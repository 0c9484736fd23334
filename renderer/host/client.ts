import type { Bridge } from "../../main/protocol/bridge.ts";
import type { MethodName, Params, Result } from "../../main/protocol/methods/index.ts";
import { unpackTo } from "../../main/protocol/parcels.ts";
import type { TopicName, Topics } from "../../main/protocol/topics.ts";
import { betweenKeys } from "./between-keys.ts";

declare global {
  interface Window {
    belay: Bridge;
  }
}

export async function request<Name extends MethodName>(method: Name, params: Params<Name>): Promise<Result<Name>> {
  const outcome = await window.belay.request(method, params);
  if (!outcome.ok) throw new Error(outcome.message);
  return outcome.value;
}

interface Subscriber<Name extends TopicName> {
  onSnapshot?(snapshot: Topics[Name]["snapshot"]): void;
  onEvents(events: Topics[Name]["event"][]): void;
  onError?(message: string): void;
}

/** Returns the function that ends the subscription. */
export function subscribe<Name extends TopicName>(topic: Name, id: string, subscriber: Subscriber<Name>): () => void {
  let wanted = true;
  const unpack = unpackTo<Name>((update) =>
    "snapshot" in update ? subscriber.onSnapshot?.(update.snapshot) : subscriber.onEvents(update.events),
  );
  const unsubscribe = window.belay.subscribe(
    topic,
    id,
    (parcel) => betweenKeys(() => wanted && unpack(parcel)),
    (message) => subscriber.onError?.(message),
  );
  return () => {
    wanted = false;
    unsubscribe();
  };
}
