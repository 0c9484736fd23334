import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { codeOf } from "../../protocol/errors.ts";
import { parseJson } from "../../storage/conversation-log.ts";
import { readIfPresent, saveAtomically } from "../../storage/files.ts";
import { digest } from "../project.ts";

const FILE_NAME = /^(\d+)\.([\w-]+)\.(\w+)\.([\w-]+)\.json$/;

const parcel = z.object({
  version: z.literal(1),
  bank: z.string(),
  items: z.array(
    z.object({
      content: z.string(),
      context: z.string().optional(),
      timestamp: z.string(),
      document_id: z.string(),
      tags: z.array(z.string()),
      metadata: z.record(z.string(), z.string()),
    }),
  ),
});

export type Parcel = z.infer<typeof parcel>;

/** All of it is in the file's name, so that two processes change the queue by single renames and removals. */
export interface Slip {
  dueAt: number;
  project: string;
  /** A later parcel with the same subject takes this one's place. */
  subject: string;
  /** The server does an operation once, however often it is sent. */
  operationId: string;
}

/** Retains that have not reached the server, a file each. */
export class Outbox {
  constructor(readonly folder: string) {}

  /** The longest due first. */
  slips(): Slip[] {
    const names = existsSync(this.folder) ? readdirSync(this.folder) : [];
    return names
      .flatMap((name) => {
        const [, dueAt, project = "", subject = "", operationId = ""] = FILE_NAME.exec(name) ?? [];
        return dueAt ? [{ dueAt: Number(dueAt), project, subject, operationId }] : [];
      })
      .sort((a, b) => a.dueAt - b.dueAt);
  }

  async put(project: string, contents: Omit<Parcel, "version">, dueAt: number): Promise<Slip> {
    const subject = digest(`${contents.bank} ${contents.items[0]?.document_id}`);
    const outdated = this.slips().filter((other) => other.subject === subject);
    const slip = { dueAt, project, subject, operationId: randomUUID() };
    await saveAtomically(this.#pathOf(slip), JSON.stringify({ version: 1, ...contents }), 0o600);
    for (const other of outdated) this.remove(other);
    return slip;
  }

  /** Undefined if it has left the queue meanwhile. */
  open(slip: Slip): Parcel | undefined {
    const bytes = readIfPresent(this.#pathOf(slip));
    if (!bytes) return undefined;
    const checked = parcel.safeParse(parseJson(bytes.toString()));
    if (!checked.success) throw new DamagedParcel(`Cannot read ${this.#pathOf(slip)}. Mend it or move it away.`);
    return checked.data;
  }

  makeDue(slip: Slip): void {
    try {
      renameSync(this.#pathOf(slip), this.#pathOf({ ...slip, dueAt: Math.min(slip.dueAt, Date.now()) }));
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw error;
    }
  }

  remove(slip: Slip): void {
    rmSync(this.#pathOf(slip), { force: true });
  }

  #pathOf({ dueAt, project, subject, operationId }: Slip): string {
    return join(this.folder, `${dueAt}.${project}.${subject}.${operationId}.json`);
  }
}

export class DamagedParcel extends Error {}
