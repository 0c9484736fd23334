import { join } from "node:path";
import type { ToolScope } from "./feature.ts";

export function historyFile(conversationFolder: string): string {
  return join(conversationFolder, "changes.jsonl");
}

/** A file that is there while a turn records. One that is left over tells of a crash. */
export function markerOf({ directory }: ToolScope): string {
  return join(directory, "changes.open");
}
