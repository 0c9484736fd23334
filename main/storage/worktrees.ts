import { existsSync } from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join, relative, sep } from "node:path";
import * as z from "zod";
import { attempt, UsageError } from "../protocol/errors.ts";
import { namesIn } from "../system/files.ts";
import { isInside, realPath } from "../system/real-path.ts";
import { JsonFile } from "./json-file.ts";

const FOLDER = "worktrees";

const record = z.object({
  project: z.string(),
  /** Tells the project's folder from others once it has been moved. */
  identity: z.string().optional(),
  /** The top of the checkout that holds the project. */
  repository: z.string(),
  branch: z.string(),
  base: z.string(),
  port: z.int(),
  /** The ignored files that it was given. */
  copied: z.array(z.string()),
  /** Set on removal: the commit that it was at, and where git kept its index and HEAD. */
  left: z.object({ head: z.string(), gitFolder: z.string().optional() }).optional(),
});

type WorktreeRecord = z.infer<typeof record>;

export interface Worktree extends WorktreeRecord {
  name: string;
  root: string;
  /** The project's counterpart in the worktree. */
  folder: string;
  /** Where its files are kept after removal. */
  copyPath: string;
}

/** The worktrees that Belay made. One without a record here is someone else's, and is never touched. */
export class WorktreeStore {
  constructor(private readonly home: string) {}

  list(): Worktree[] {
    const names = namesIn(join(this.#root(), "records")).filter((name) => name.endsWith(".json"));
    // One damaged record must not take the list down. A turn in that worktree reports it.
    return names.flatMap((name) => attempt(() => this.#find(basename(name, ".json"))) ?? []);
  }

  get(name: string): Worktree {
    const worktree = this.#find(name);
    if (!worktree) throw new UsageError(`Belay has made no worktree called ${name}.`);
    return worktree;
  }

  /** The worktree whose conversations work in `folder`. */
  at(folder: string): Worktree | undefined {
    if (!folder.includes(FOLDER) || !isInside(this.#root(), folder)) return undefined;
    const worktree = this.#find(relative(this.#root(), folder).split(sep)[0] ?? "");
    return worktree?.folder === folder ? worktree : undefined;
  }

  async save(name: string, saved: WorktreeRecord): Promise<Worktree> {
    await this.#file(name).update(() => record.parse(saved));
    return this.get(name);
  }

  forget(name: string): Promise<void> {
    return rm(this.#recordPath(name), { force: true });
  }

  #find(name: string): Worktree | undefined {
    const saved = this.#file(name).read();
    if (!saved) return undefined;
    const root = join(this.#root(), name);
    const folder = join(root, relative(saved.repository, saved.project));
    return { ...saved, name, root, folder, copyPath: join(this.#root(), "removed", name) };
  }

  #file(name: string) {
    return new JsonFile<WorktreeRecord | undefined>(this.#recordPath(name), 1, record, undefined);
  }

  #recordPath(name: string): string {
    return join(this.#root(), "records", `${name}.json`);
  }

  #root(): string {
    return realPath(this.home, FOLDER);
  }
}

/** The project that work in `folder` belongs to: the folder itself, unless it is in one of Belay's worktrees. */
export function projectOf(home: string, folder: string): string {
  return attempt(() => new WorktreeStore(home).at(folder))?.project ?? folder;
}

/** What the commands and terminals in a worktree are told about it. */
export function worktreeVariables(home: string, folder: string): Record<string, string> {
  const worktree = new WorktreeStore(home).at(folder);
  return worktree ? { BELAY_PORT: String(worktree.port), BELAY_PROJECT: worktree.project } : {};
}

export function isPresent({ root }: Worktree): boolean {
  return existsSync(join(root, ".git"));
}

export function hasCopy({ copyPath }: Worktree): boolean {
  return existsSync(join(copyPath, "files"));
}

export function assertNotRemoved(home: string, folder: string): void {
  const worktree = new WorktreeStore(home).at(folder);
  if (!worktree || isPresent(worktree)) return;
  throw new UsageError("This conversation's worktree was removed. Restore it to go on.");
}
