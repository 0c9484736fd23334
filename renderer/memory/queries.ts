import type { Params } from "../../main/protocol/methods/index.ts";
import type { BackendName } from "../../main/protocol/settings/memory.ts";
import { hostQuery } from "../host/queries.ts";

export interface Place {
  project: string;
  backend: Exclude<BackendName, "off">;
}

/** Kept apart by backend, and asked anew on each visit, since a server or a command-line run changes them unseen. */
export function memoryQuery<Name extends "memory.status" | "memory.list">(
  method: Name,
  params: Params<Name>,
  backend: BackendName,
) {
  const query = hostQuery(method, params);
  return { ...query, queryKey: [...query.queryKey, backend], staleTime: 0 };
}
