import type { Entry } from "./entries.ts";
import type { TopicName, Update } from "./topics.ts";

const PARCEL_LENGTH = 256 * 1024;

/**
 * An update as JSON texts, which cross to a page several times faster than objects do. The entries of a snapshot go
 * ahead of it, as lists that are short enough to hold up neither side.
 */
export function* pack(update: Update<TopicName>): Generator<string> {
  if (!("snapshot" in update && update.snapshot && "entries" in update.snapshot)) return yield JSON.stringify(update);
  let list = "";
  for (const entry of update.snapshot.entries) {
    list += `${list && ","}${JSON.stringify(entry)}`;
    if (list.length < PARCEL_LENGTH) continue;
    yield `[${list}]`;
    list = "";
  }
  yield `[${list}]`;
  yield JSON.stringify({ ...update, snapshot: { ...update.snapshot, entries: [] } });
}

/** Returns a function that takes the parcels of one subscription in order. */
export function unpackTo<Name extends TopicName>(onUpdate: (update: Update<Name>) => void): (parcel: string) => void {
  const ahead: Entry[][] = [];
  return (parcel) => {
    const content = JSON.parse(parcel);
    if (Array.isArray(content)) return void ahead.push(content);
    if (ahead.length > 0) content.snapshot.entries = ahead.splice(0).flat();
    onUpdate(content);
  };
}
