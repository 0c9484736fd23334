import { statSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { type Origin, type Place, place } from "../protocol/entries.ts";
import { JsonFile } from "./json-file.ts";

/**
 * What is at a path now. A rename keeps a folder's inode and birth time; a copy has others, and so has a new folder
 * that is given a freed inode. The device is left out because its number can change at a reboot.
 */
export function placeAt(project: string): Place | undefined {
  try {
    const { ino, birthtimeNs } = statSync(project, { bigint: true });
    return birthtimeNs === 0n || makesUpBirthTimes() ? { project } : { project, folder: `${ino}-${birthtimeNs}` };
  } catch {
    return undefined;
  }
}

/** Where statx is not allowed, Node gives the time of the last change instead, even for /proc, which has no birth. */
function makesUpBirthTimes(): boolean {
  return process.platform === "linux" && Boolean(statSync("/proc", { throwIfNoEntry: false })?.birthtimeMs);
}

/** Where a file system cannot tell folders apart, the path decides. */
export function isAt(known: Place, found: Place | undefined): boolean {
  return known.project === found?.project && (!known.folder || !found.folder || known.folder === found.folder);
}

/** A folder that is still at its old path too, as through a second mount, has not moved. */
export function hasMovedTo(known: Place, found: Place): boolean {
  return known.folder !== undefined && known.folder === found.folder && !isAt(known, placeAt(known.project));
}

const moves = z.array(z.object({ from: place, to: place, at: z.number() }));

export type Move = z.infer<typeof moves>[number];

/** Where project folders went. One record moves all of a project's conversations, and no log is rewritten. */
export function movesFile(home: string): JsonFile<Move[]> {
  return new JsonFile(join(home, "moves.json"), 1, moves, []);
}

export function followMoves(origin: Origin, recorded: readonly Move[]): Place {
  let current: Place = { project: origin.project, folder: origin.folder };
  for (const { from, to, at } of recorded) {
    if (at >= origin.at && from.project === current.project && from.folder === current.folder) current = to;
  }
  return current;
}
