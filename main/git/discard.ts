import { createHash, randomUUID } from "node:crypto";
import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { basename, dirname, join, relative, sep } from "node:path";
import * as z from "zod";
import { withoutHunks } from "../checkpoints/bytes-diff.ts";
import { writeFiles } from "../editing/write-files.ts";
import type { Discarded } from "../protocol/methods/git.ts";
import { JsonFile } from "../storage/json-file.ts";
import { namesIn, saveAtomically } from "../system/files.ts";
import { hashOf } from "../system/hash.ts";
import { realPath } from "../system/real-path.ts";
import { EXECUTABLE, LINK } from "./entries.ts";
import type { Repository } from "./repository.ts";
import { type Change, changedSinceShown } from "./uncommitted.ts";
import { versionsOf } from "./versions.ts";
import { type Content, contentAt } from "./working-file.ts";

const KEPT_MS = 30 * 24 * 60 * 60 * 1000;

/** Replaces what is at a path, which starts at the top of the checkout. Either side may be nothing. */
interface Step {
  path: string;
  from?: Content;
  to?: Content;
}

const saved = z.object({ link: z.boolean(), permissions: z.int() });
const record = z.object({
  name: z.string(),
  steps: z.array(z.object({ path: z.string(), from: saved.optional(), left: z.string().optional() })),
});

/** Reverts uncommitted work, and keeps a copy of each file as it was, in a folder for each revert. */
export class Discards {
  readonly #folder: string;

  constructor(
    private readonly home: string,
    project: string,
  ) {
    this.#folder = join(home, "discarded", hashOf(project, 16));
  }

  async revert(repository: Repository, change: Change, hunk: number | undefined): Promise<void> {
    const steps = await stepsToRevert(repository, change, hunk);
    const refusal = () => changedSinceShown(change.file.path);
    assertInPlace(repository, steps, refusal);
    const id = `${Date.now()}-${randomUUID()}`;
    for (const { path, from } of steps) if (from) await saveAtomically(this.#copyOf(id, path), from.bytes, 0o600);
    await this.#record(id).update(() => ({
      name: change.file.path,
      steps: steps.map(({ path, from, to }) => ({ path, from: from && saved.parse(from), left: fingerprintOf(to) })),
    }));
    await this.#take(repository, steps, refusal).catch((error) => {
      if (steps.every((step) => isInPlace(repository, step))) this.#forget(id);
      throw error;
    });
    for (const old of this.#ids().filter((other) => Date.now() - Number.parseInt(other, 10) > KEPT_MS))
      this.#forget(old);
  }

  latest(): Discarded | null {
    for (const id of this.#ids().reverse()) {
      const name = this.#record(id).read()?.name;
      if (name) return { id, path: name };
    }
    return null;
  }

  /** Returns the name of the file. */
  async restore(repository: Repository, id: string): Promise<string> {
    const stored = this.#record(id).read();
    if (!stored) throw new Error("That revert has already been undone.");
    const refusal = () =>
      new Error(`${stored.name} has changed since the revert. What it held before is in ${join(this.#folder, id)}.`);
    const steps = stored.steps.toReversed().map(({ path, from, left }): Step => {
      const now = contentAt(join(repository.cwd, path));
      if (fingerprintOf(now) !== left) throw refusal();
      return { path, from: now, to: from && { ...from, bytes: readFileSync(this.#copyOf(id, path)) } };
    });
    await this.#take(repository, steps, refusal);
    this.#forget(id);
    return stored.name;
  }

  async #take(repository: Repository, steps: Step[], refusal: () => Error): Promise<void> {
    for (const step of steps) {
      assertInPlace(repository, [step], refusal);
      await replace(join(repository.cwd, step.path), step, join(this.home, "writes"));
    }
  }

  /** Oldest first. */
  #ids(): string[] {
    return namesIn(this.#folder).sort();
  }

  #record(id: string) {
    return new JsonFile(join(this.#folder, id, "revert.json"), 1, record.nullable(), null);
  }

  #copyOf(id: string, path: string): string {
    return join(this.#folder, id, "files", path);
  }

  #forget(id: string): void {
    rmSync(join(this.#folder, id), { recursive: true, force: true });
  }
}

async function stepsToRevert(repository: Repository, change: Change, hunk: number | undefined): Promise<Step[]> {
  const { path, from, before, file } = change;
  const { committed, working } = await versionsOf(repository, change);
  if (hunk !== undefined && committed && working && !working.link && before?.mode !== LINK) {
    return [{ path, from: working, to: { ...working, bytes: await withoutHunks(committed, working.bytes, [hunk]) } }];
  }
  if (hunk) throw new Error(`${file.path} has no change ${hunk + 1}.`);
  const to = committed && {
    bytes: committed,
    link: before?.mode === LINK,
    permissions: permissionsFor(change, working),
  };
  if (from === undefined) return [{ path, from: working, to }];
  return [
    { path: from, to },
    { path, from: working },
  ];
}

/** Git knows only whether a file is executable, so the other bits stay as the user has them. */
function permissionsFor({ before, file }: Change, working: Content | undefined): number {
  const isFile = working && !working.link;
  if (isFile && !file.mode) return working.permissions;
  const plain = (isFile ? working.permissions : 0o644) & ~0o111;
  return before?.mode === EXECUTABLE ? plain | ((plain & 0o444) >> 2) : plain;
}

function isInPlace({ cwd }: Repository, { path, from }: Step): boolean {
  return fingerprintOf(contentAt(join(cwd, path))) === fingerprintOf(from);
}

function assertInPlace(repository: Repository, steps: Step[], refusal: () => Error): void {
  const { cwd } = repository;
  for (const step of steps) {
    const { path } = step;
    const absolute = join(cwd, path);
    const real = join(realPath(cwd, dirname(absolute)), basename(absolute));
    const isOutside = relative(cwd, real)
      .split(sep)
      .some((name) => name === ".." || name.toLowerCase() === ".git");
    if (real !== absolute || isOutside) throw new Error(`${path} now leads to ${real}, so it was left alone.`);
    if (!isInPlace(repository, step)) throw refusal();
  }
}

async function replace(path: string, { from, to }: Step, journal: string): Promise<void> {
  const inPlace = from && to && !from.link && !to.link;
  if (from && !inPlace) rmSync(path);
  if (!to) return;
  if (to.link) {
    mkdirSync(dirname(path), { recursive: true });
    return symlinkSync(to.bytes, path);
  }
  await writeFiles([{ path, before: inPlace ? from.bytes : undefined, after: to.bytes }], journal);
  if (!inPlace || from.permissions !== to.permissions) chmodSync(path, to.permissions);
}

function fingerprintOf(content: Content | undefined): string | undefined {
  return content && createHash("sha256").update(`${content.link}`).update(content.bytes).digest("hex");
}
