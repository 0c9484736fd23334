import { catchUpIndex } from "../git/catch-up.ts";
import { Discards } from "../git/discard.ts";
import { programsOf } from "../git/programs.ts";
import { openRepository, type Repository } from "../git/repository.ts";
import type { GitPlace } from "../git/run.ts";
import { stagePicks } from "../git/staging.ts";
import { byPath, type Change, listChanges, listOf, shownChange } from "../git/uncommitted.ts";
import { diffOf } from "../git/versions.ts";
import { serveJobs } from "../system/worker-jobs.ts";

/** Stepping through a list must not scan the whole checkout again for each file. */
let listed: { project: string; repository: Repository; changes: Map<string, Change> } | undefined;

async function look(project: GitPlace) {
  const repository = await openRepository(project);
  const { changes, notes } = await listChanges(repository);
  listed = { project: project.cwd, repository, changes: byPath(changes) };
  return { ...listed, list: listOf(repository, changes, notes) };
}

async function diffIn({ repository, changes }: NonNullable<typeof listed>, { trusted }: GitPlace, path: string) {
  const change = shownChange(changes, path);
  return { diff: await diffOf({ ...repository, trusted }, change), version: change.file.version };
}

const content = () => import("./commit-content.ts");

const jobs = {
  list: async (project: GitPlace) => (await look(project)).list,
  async diff(project: GitPlace, path: string) {
    const afresh = async () => diffIn(await look(project), project, path);
    return listed?.project === project.cwd ? diffIn(listed, project, path).catch(afresh) : afresh();
  },
  async revert(project: GitPlace, home: string, path: string, version: string, hunk: number | undefined) {
    const { repository, changes } = await look(project);
    await new Discards(home, project.cwd).revert(repository, shownChange(changes, path, version), hunk);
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
