import { hash } from "node:crypto";

/** SHA-256 in hex, or its first `digits`. */
export function hashOf(data: Uint8Array | string, digits?: number): string {
  return hash("sha256", data).slice(0, digits);
}
