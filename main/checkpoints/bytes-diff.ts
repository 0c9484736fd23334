import { fileDiffOf, groupIntoHunks } from "../editing/hunks.ts";
import { diffLines } from "../editing/line-diff.ts";
import type { FileDiff } from "../protocol/views/diff.ts";
import { bytesOf, linesOf } from "./lines.ts";

const NOTHING = Buffer.alloc(0);

async function compare(before: Buffer, after: Buffer) {
  const [old, fresh] = await Promise.all([linesOf(before), linesOf(after)]);
  if (!old || !fresh) return undefined;
  const { endsInNewline } = fresh.file;
  const splices = (await diffLines(old.raw, fresh.raw)).map((difference) => ({
    ...difference.old,
    fresh: difference.fresh,
    rows: fresh.file.lines(difference.fresh.start, difference.fresh.end).map((text) => ({ text })),
    ...(difference.old.end === old.raw.length && endsInNewline !== old.file.endsInNewline && { endsInNewline }),
  }));
  return { old, fresh, splices };
}

/** An absent side is a file that is not there. A binary file has no hunks. */
export async function diffBytes(
  name: string,
  before: Buffer | undefined,
  after: Buffer | undefined,
): Promise<FileDiff & { binary?: true }> {
  const status = (before && after && "modified") || (before ? "deleted" : "added");
  const compared = await compare(before ?? NOTHING, after ?? NOTHING);
  if (!compared) return { path: name, status, added: 0, removed: 0, hunks: [], binary: true };
  return { ...fileDiffOf(name, before && compared.old.file, compared.splices), status };
}

/** `after`, with these hunks of its `diffBytes` taken back. Every other byte stays. */
export async function withoutHunks(before: Buffer, after: Buffer, hunks: readonly number[]): Promise<Buffer> {
  const compared = await compare(before, after);
  const groups = groupIntoHunks(compared?.splices ?? []);
  if (!compared || hunks.some((hunk) => !groups[hunk])) throw new Error("This diff has no such hunk.");
  const { old, fresh, splices } = compared;
  const taken = new Set(hunks.flatMap((hunk) => groups[hunk] ?? []));
  const parts: string[][] = [];
  let next = 0;
  for (const splice of splices.filter((each) => taken.has(each))) {
    parts.push(fresh.raw.slice(next, splice.fresh.start), old.raw.slice(splice.start, splice.end));
    next = splice.fresh.end;
  }
  parts.push(fresh.raw.slice(next));
  return bytesOf(taken.size > 0 && taken.size === splices.length ? old.bom : fresh.bom, parts.flat());
}
