import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import * as z from "zod";
import { attempt } from "../protocol/errors.ts";

const ranges = z.array(z.object({ start: z.int(), end: z.int() }));
const tagRecord = z.object({
  version: z.literal(1),
  tag: z.string(),
  path: z.string(),
  hash: z.string(),
  seen: z.object({ shown: ranges, whole: ranges }),
});

export type TagRecord = Omit<z.infer<typeof tagRecord>, "version">;

/** What each tag stands for, one JSON line a view, so that tags keep their meaning across a resume. It holds no text. */
export function readTagLog(file: string): TagRecord[] {
  if (!existsSync(file)) return [];
  const lines = readFileSync(file, "utf8").split("\n").filter(Boolean);
  // A line may be torn by a crash, or from another version. Its tag is then unknown, and so refused.
  return lines.flatMap((line) => attempt(() => tagRecord.parse(JSON.parse(line))) ?? []);
}

export function appendToTagLog(file: string, record: TagRecord): void {
  try {
    if (!existsSync(file)) mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    // The newline comes first, so that a torn line never swallows the next.
    appendFileSync(file, `\n${JSON.stringify({ version: 1, ...record })}`, { mode: 0o600 });
  } catch {
    // An edit that is already on disk must not be reported as failed. The cost is one more read after a resume.
  }
}
