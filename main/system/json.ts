import { attempt } from "../protocol/errors.ts";

/** Undefined for what is not JSON. */
export function parseJson(text: string): unknown {
  return attempt(() => JSON.parse(text));
}
