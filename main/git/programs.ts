import { existsSync, readdirSync } from "node:fs";
import { join, relative, resolve } from "node:path";
import { configuredGitHelpers } from "../approval/shell/git-helpers.ts";
import { ask, type Repository } from "./repository.ts";

const RUN_BY_A_COMMIT = /^(pre-commit|prepare-commit-msg|commit-msg|post-commit|reference-transaction|pre-auto-gc)$/;

/** The programs of the repository's choosing that a commit may run. */
export async function programsOf(repository: Repository): Promise<string[]> {
  // Asking runs nothing, and an untrusted git would be told that there are no hooks.
  const hooks = resolve(
    repository.cwd,
    await ask({ ...repository, trusted: true }, ["rev-parse", "--git-path", "hooks"]),
  );
  const names = existsSync(join(hooks, "/")) ? readdirSync(hooks).filter((name) => RUN_BY_A_COMMIT.test(name)) : [];
  return [
    ...names.map((name) => `the hook ${relative(repository.cwd, join(hooks, name))}`),
    ...configuredGitHelpers(repository.cwd),
  ];
}
