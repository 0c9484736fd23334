import { randomUUID } from "node:crypto";
import { renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { codeOf } from "../../protocol/errors.ts";
import { namesIn, readIfPresent, saveAtomically } from "../../system/files.ts";
import { parseJson } from "../../system/json.ts";
import { digest } from "../project.ts";

const FILE_NAME = /^(\d+)\.(\w+)\.([\w-]+)\.(\w+)\.([\w-]+)(\.accepted)?\.json$/;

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
  /** Stands for the address that was set when the words were said. No other gets them unasked. */
  server: string;
  project: string;
  /** A later parcel with the same subject takes this one's place. */
  subject: string;
  /** The server does an operation once, however often it is sent. */
  operationId: string;
  /** The server has it, and has yet to say that it is stored. */
  isAccepted?: boolean;
}

/** Retains that the server has not stored yet, a file each. */
export class Outbox {
  constructor(readonly folder: string) {}

  /** The longest due first. */
  slips(): Slip[] {
    return namesIn(this.folder)
      .flatMap((name) => {
        const [, dueAt, server = "", project = "", subject = "", operationId = "", accepted] =
          FILE_NAME.exec(name) ?? [];
        return dueAt
          ? [{ dueAt: Number(dueAt), server, project, subject, operationId, isAccepted: Boolean(accepted) }]
          : [];
      })
      .sort((a, b) => a.dueAt - b.dueAt);
  }

  async put(label: Pick<Slip, "dueAt" | "server" | "project">, contents: Omit<Parcel, "version">): Promise<Slip> {
    const subject = digest(`${contents.bank} ${contents.items[0]?.document_id}`);
    const outdated = new Set(this.slips().flatMap((other) => (other.subject === subject ? other.operationId : [])));
    const slip = { ...label, subject, operationId: randomUUID() };
    await saveAtomically(this.#pathOf(slip), JSON.stringify({ version: 1, ...contents }), 0o600);
    // Listed anew, since one may have been relabelled meanwhile.
    for (const other of this.slips()) if (outdated.has(other.operationId)) this.remove(other);
    return slip;
  }

  /** Undefined if it has left the queue meanwhile. */
  open(slip: Slip): Parcel | undefined {
    const bytes = readIfPresent(this.#pathOf(slip));
    if (!bytes) return undefined;
    const checked = parcel.safeParse(parseJson(bytes.toString()));
    if (!checked.success) throw new ParcelError(`Cannot read ${this.#pathOf(slip)}. Mend it or move it away.`);
    return checked.data;
  }

  relabel(slip: Slip, changes: Partial<Slip>): void {
    try {
      renameSync(this.#pathOf(slip), this.#pathOf({ ...slip, ...changes }));
    } catch (error) {
      if (codeOf(error) !== "ENOENT") throw error;
    }
  }

  remove(slip: Slip): void {
    rmSync(this.#pathOf(slip), { force: true });
  }

  #pathOf({ dueAt, server, project, subject, operationId, isAccepted }: Slip): string {
    return join(
      this.folder,
      `${dueAt}.${server}.${project}.${subject}.${operationId}${isAccepted ? ".accepted" : ""}.json`,
    );
  }
}

/** Trouble with one parcel, which must not hold up the others. */
export class ParcelError extends Error {}
