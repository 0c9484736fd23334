import { fieldsOf, type Repository } from "./repository.ts";
import { runGit } from "./run.ts";
import { listChanges } from "./uncommitted.ts";

const USUAL_BASES = ["origin/HEAD", "main", "master"];

/** All that differs from where the branch left its base, committed or not. The repository's `base` becomes that point. */
export async function listBranchChanges(atHead: Repository, knownBase: string | undefined) {
  const fork = await findFork(atHead, knownBase ? [knownBase, ...USUAL_BASES] : USUAL_BASES);
  if (!fork) {
    const notes = ["This branch shares no history with origin's default branch, main or master."];
    return { repository: atHead, changes: [], notes };
  }
  const repository = { ...atHead, base: fork.commit };
  const committed = await fieldsOf(atHead, ["diff-tree", "-r", "-z", "--name-only", fork.commit, atHead.base]);
  const { changes, notes } = await listChanges(repository, new Set(committed));
  return { repository, changes, notes: [`Compared with where this branch left ${fork.name}.`, ...notes] };
}

async function findFork(repository: Repository, candidates: string[]) {
  for (const name of candidates) {
    const { exitCode, stdout } = await runGit(repository, ["merge-base", "--end-of-options", name, "HEAD"]);
    if (exitCode === 0) return { name, commit: stdout.toString().trim() };
  }
  return undefined;
}
