import { ask, fieldsOf, type Repository } from "./repository.ts";

export interface FilePatch {
  /** From the top of the checkout. */
  path: string;
  /** The old path of a renamed file, otherwise the same. */
  from: string;
  status: string;
  /** Its hunks in git's format. Empty when there is no text to show. */
  hunks: string;
}

/** What a commit of this index would change. */
export async function stagedPatch(repository: Repository, index: string): Promise<FilePatch[]> {
  const options = { variables: { GIT_INDEX_FILE: index } };
  const compare = (...format: string[]) => [
    ...["diff-index", "--cached", "--find-renames", "--no-ext-diff", "--no-textconv"],
    ...[...format, repository.base, "--"],
  ];
  const [fields, patch] = await Promise.all([
    fieldsOf(repository, compare("--name-status", "-z"), options),
    ask(repository, compare("--patch", "--submodule=short"), options),
  ]);
  const names = fields.values();
  const parts = patch
    .split(/(?:^|\n)diff --git /)
    .slice(1)
    .values();
  const files: FilePatch[] = [];
  for (const [status = ""] of names) {
    const from = names.next().value ?? "";
    const path = status === "R" ? (names.next().value ?? "") : from;
    // A file that became a link, or the reverse, is printed as a deletion and then an addition.
    if (status === "T") parts.next();
    files.push({ path, from, status, hunks: /\n(@@ .*)/s.exec(parts.next().value ?? "")?.[1] ?? "" });
  }
  return files;
}
