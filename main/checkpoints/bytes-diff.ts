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

/** `after`, with one hunk of its `diffBytes` taken back. Every other byte stays. */
export async function withoutHunk(before: Buffer, after: Buffer, hunk: number): Promise<Buffer> {
  const compared = await compare(before, after);
  const group = groupIntoHunks(compared?.splices ?? [])[hunk];
  const [first, last] = [group?.[0], group?.at(-1)].map((wanted) => compared?.splices.find((each) => each === wanted));
  if (!compared || !first || !last) throw new Error(`There is no hunk ${hunk + 1} in this diff.`);
  const { old, fresh } = compared;
  const raw = [fresh.raw.slice(0, first.fresh.start), old.raw.slice(first.start, last.end), fresh.raw.slice(last.fresh.end)];
  const isOnlyHunk = first === compared.splices[0] && last === compared.splices.at(-1);
  return bytesOf(isOnlyHunk ? old.bom : fresh.bom, raw.flat());
}
