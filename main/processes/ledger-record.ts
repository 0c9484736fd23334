import { readdir, readFile, rm } from "node:fs/promises";
import { join } from "node:path";
import * as z from "zod";
import { replaceFile } from "../system/files.ts";
import { isAlive } from "../system/process-identity.ts";
import { endTree, type Tree } from "./process-tree.ts";

// Each running Belay has a folder named PID-START-RANDOM, with this file and the scratch files of its children.
const FILE = "ledger.json";

const record = z.object({
  version: z.literal(1),
  trees: z.array(z.object({ mark: z.string().regex(/^BELAY_CHILD_[0-9a-f]{16}$/), root: z.int().min(2).optional() })),
});

export function writeRecord(folder: string, trees: Tree[]): void {
  replaceFile(join(folder, FILE), JSON.stringify({ version: 1, trees }));
}

async function readRecord(folder: string): Promise<Tree[]> {
  try {
    return record.parse(JSON.parse(await readFile(join(folder, FILE), "utf8"))).trees;
  } catch {
    // Without a sound record nothing can be shown to be ours.
    return [];
  }
}

/** Ends what a dead Belay left running. Its pids mean something only if it has `justDied`. */
export async function reap(folder: string, { justDied }: { justDied: boolean }): Promise<void> {
  const trees = await readRecord(folder);
  await Promise.all(trees.map((tree) => endTree(justDied ? tree : { mark: tree.mark })));
  await rm(folder, { recursive: true, force: true });
}

export async function reapAbandoned(parent: string): Promise<void> {
  for (const name of await readdir(parent).catch(() => [])) {
    const owner = /^(\d+-\d+)-/.exec(name)?.[1];
    if (owner && !isAlive(owner)) await reap(join(parent, name), { justDied: false });
  }
}
