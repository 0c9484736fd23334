import { listBranchChanges } from "../git/branch-changes.ts";
import { catchUpIndex } from "../git/catch-up.ts";
import { Discards } from "../git/discard.ts";
import { programsOf } from "../git/programs.ts";
import { openRepository, type Repository } from "../git/repository.ts";
import type { GitPlace } from "../git/run.ts";
import { stagePicks } from "../git/staging.ts";
import { byPath, type Change, listChanges, listOf, shownChange } from "../git/uncommitted.ts";
import { diffOf } from "../git/versions.ts";
import { serveJobs } from "../system/worker-jobs.ts";

/** Asks for the branch's changes, not the uncommitted ones. */
type Branch = { base?: string } | undefined;

interface Listing {
  project: string;
  repository: Repository;
  changes: Map<string, Change>;
}

/** The last of each kind, since stepping through a list must not scan the whole checkout again for each file. */
const listed = new Map<"branch" | "uncommitted", Listing>();
const kindOf = (branch: Branch) => (branch ? "branch" : "uncommitted");

async function look(project: GitPlace, branch?: Branch) {
  const atHead = await openRepository(project);
  const { repository, changes, notes } = branch
    ? await listBranchChanges(atHead, branch.base)
    : { repository: atHead, ...(await listChanges(atHead)) };
  const listing = { project: project.cwd, repository, changes: byPath(changes) };
  listed.set(kindOf(branch), listing);
  return { ...listing, list: listOf(repository, changes, notes) };
}

async function diffIn({ repository, changes }: Listing, { trusted }: GitPlace, path: string) {
  const change = shownChange(changes, path);
  return { diff: await diffOf({ ...repository, trusted }, change), version: change.file.version };
}

const content = () => import("./commit-content.ts");

const jobs = {
  list: async (project: GitPlace, branch: Branch) => (await look(project, branch)).list,
  async diff(project: GitPlace, path: string, branch: Branch) {
    const afresh = async () => diffIn(await look(project, branch), project, path);
    const last = listed.get(kindOf(branch));
    return last?.project === project.cwd ? diffIn(last, project, path).catch(afresh) : afresh();
  },
  /** Resolves to the line at which the hunk began. */
  async revert(project: GitPlace, home: string, path: string, version: string, hunk: number | undefined) {
    const { repository, changes } = await look(project);
    const change = shownChange(changes, path, version);
    const line = hunk === undefined ? undefined : (await diffOf(repository, change)).hunks[hunk]?.newStart;
    await new Discards(home, project.cwd).revert(repository, change, hunk);
    return line;
  },
  discarded: (project: string, home: string) => new Discards(home, project).latest(),
  restore: async (project: GitPlace, home: string, id: string) =>
    new Discards(home, project.cwd).restore(await openRepository(project), id),
  openRepository,
  programsOf,
  stagePicks,
  catchUpIndex,
  concerns: async (repository: Repository, index: string, home: string) =>
    (await content()).concernsAbout(repository, index, home),
  describe: async (repository: Repository, index: string, home: string) =>
    (await content()).describeForDraft(repository, index, home),
};

export type Jobs = typeof jobs;

serveJobs(jobs);
