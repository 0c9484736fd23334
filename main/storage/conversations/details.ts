import { existsSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { attempt } from "../../protocol/errors.ts";
import { JsonFile } from "../json-file.ts";

const FILE = "details.json";

/** What is known of a conversation that its log does not say. */
const details = z.object({
  /** The user's own title, or else empty. */
  name: z.string(),
  modelTitle: z.string(),
  pinned: z.boolean(),
  archived: z.boolean(),
  /** A turn ended while no window showed it. */
  unread: z.boolean(),
  failed: z.boolean(),
});

export type Details = z.infer<typeof details>;

const NONE: Details = { name: "", modelTitle: "", pinned: false, archived: false, unread: false, failed: false };

const fileIn = (directory: string) => new JsonFile(join(directory, FILE), 1, details, NONE);

/** A damaged file must not hide its conversation. Changing it does report the damage. */
export function readDetails(directory: string): Details {
  return existsSync(join(directory, FILE)) ? (attempt(() => fileIn(directory).read()) ?? NONE) : NONE;
}

/** False when there was nothing to change. */
export async function changeDetails(directory: string, change: Partial<Details>): Promise<boolean> {
  const file = fileIn(directory);
  const current = file.read();
  if (Object.entries(change).every(([key, value]) => current[key as keyof Details] === value)) return false;
  await file.update((latest) => ({ ...latest, ...change }));
  return true;
}
