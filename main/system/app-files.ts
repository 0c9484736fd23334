import { fileURLToPath } from "node:url";

/** A file that ships with Belay. Source and bundle both lie two folders below the root, so one rule serves both. */
export function appFile(relativePath: string): string {
  return fileURLToPath(new URL(`../../${relativePath}`, import.meta.url));
}
