import { rm } from "node:fs/promises";
import type { GitPlace } from "../git/run.ts";
import { CommitOutput } from "../git/run-commit.ts";
import { UsageError } from "../protocol/errors.ts";
import type { gitMethods, UncommittedList } from "../protocol/methods/git.ts";
import type { Handlers, MethodName } from "../protocol/methods/index.ts";
import { userDid } from "../protocol/notices.ts";
import type { Model } from "../providers/provider.ts";
import { KeyFilter } from "../storage/key-filter.ts";
import { projectPath } from "../storage/projects.ts";
import { WorktreeStore } from "../storage/worktrees.ts";
import type { Attempt } from "./commit.ts";
import type { HostContext } from "./feature.ts";
import { gitJob } from "./git-jobs.ts";
import type { Session } from "./session.ts";
import type { Processes } from "./shell.ts";

const PROGRESS_MS = 100;

export function createGit(
  { home, settings, secrets, trust, announce }: HostContext,
  { ledger, environment }: Processes,
  resolveModel: (ref: string) => Promise<Model>,
  use: (id: string) => Promise<Session>,
) {
  const attempts = new Map<string, { output: CommitOutput; stop: AbortController; done: Promise<unknown> }>();
  const listings = new Map<string, { last: Promise<UncommittedList>; hasBegun: boolean }>();
  let progressTimer: NodeJS.Timeout | undefined;

  function stale(...methods: MethodName[]): void {
    for (const method of methods) announce({ type: "stale", method });
  }
  const filesChanged = () => stale("git.changes", "git.discarded", "changes.list", "changes.evidence");

  function progressed(): void {
    if (progressTimer) return;
    progressTimer = setTimeout(() => {
      progressTimer = undefined;
      stale("git.progress");
    }, PROGRESS_MS);
  }

  async function tell(id: string | null | undefined, deed: string): Promise<void> {
    const { text, forModel } = userDid(deed);
    if (id) (await use(id)).scope.notify("info", text, forModel);
  }

  async function placeOf(project: string): Promise<GitPlace> {
    const cwd = projectPath(project);
    return { cwd, environment: await environment.forChildren(), trusted: trust.isTrusted(cwd) };
  }

  function branchIn(project: string, isWanted: boolean | undefined) {
    return isWanted ? { base: new WorktreeStore(home).at(projectPath(project))?.base } : undefined;
  }

  /** One scan at a time. All who ask during it share the next, since this one may have missed their change. */
  function list(project: string, branch: boolean | undefined): Promise<UncommittedList> {
    const key = `${Boolean(branch)} ${project}`;
    const previous = listings.get(key);
    if (previous && !previous.hasBegun) return previous.last;
    const scan = async () => {
      listing.hasBegun = true;
      return gitJob("list", await placeOf(project), branchIn(project, branch));
    };
    const listing = { last: Promise.resolve(previous?.last).then(scan, scan), hasBegun: false };
    listings.set(key, listing);
    return listing.last;
  }

  function attempt<Result>(project: string, work: (attempt: Attempt) => Promise<Result>): Promise<Result> {
    if (attempts.has(project)) throw new UsageError("A commit is already under way in this folder.");
    const [stop, output, scratch] = [new AbortController(), new CommitOutput(progressed), ledger.scratchFolder()];
    const keys = new KeyFilter(settings.get(project), secrets.atHand());
    const done = placeOf(project)
      .then((place) => work({ place, home, scratch, ledger, keys, output, signal: stop.signal }))
      .finally(() => {
        attempts.delete(project);
        stale("git.progress", "git.changes", "projects.status");
        return rm(scratch, { recursive: true, force: true });
      });
    attempts.set(project, { output, stop, done: done.catch(() => {}) });
    stale("git.progress");
    return done;
  }

  async function cancel(project: string): Promise<void> {
    attempts.get(project)?.stop.abort();
    await attempts.get(project)?.done;
  }

  const methods: Handlers<keyof typeof gitMethods> = {
    "git.changes": ({ project, branch }) => list(project, branch),
    "git.diff": async ({ project, path, branch }) =>
      gitJob("diff", await placeOf(project), path, branchIn(project, branch)),
    async "git.revert"({ project, conversationId, path, version, hunk }) {
      const line = await gitJob("revert", await placeOf(project), home, path, version, hunk).finally(filesChanged);
      await tell(
        conversationId,
        `reverted ${line ? `the change near line ${line}` : "the uncommitted changes"} in ${path}`,
      );
    },
    "git.discarded": ({ project }) => gitJob("discarded", projectPath(project), home),
    async "git.restore"({ project, conversationId, id }) {
      const path = await gitJob("restore", await placeOf(project), home, id).finally(filesChanged);
      await tell(conversationId, `put back what had been reverted in ${path}`);
    },
    "git.draftMessage": ({ project, picks, model }) =>
      attempt(project, async (begun) => {
        const { modelRoles } = settings.get(project);
        const ref = modelRoles.smol ?? model ?? modelRoles.default;
        if (!ref) throw new UsageError("No model is set up to draft a message. Pick one, or write it yourself.");
        return (await import("./commit.ts")).draftMessage(begun, picks, await resolveModel(ref));
      }),
    async "git.commit"({ project, conversationId, ...wanted }) {
      const outcome = await attempt(project, async (begun) => (await import("./commit.ts")).commit(begun, wanted));
      if (outcome.kind !== "committed") return outcome;
      // The commit stands even if the conversation was deleted while a hook ran.
      await tell(conversationId, `made commit ${outcome.hash}, "${outcome.subject}"`).catch(() => {});
      return outcome;
    },
    "git.progress": ({ project }) => attempts.get(project)?.output.text ?? null,
    "git.cancel": ({ project }) => cancel(project),
  };

  return { methods, close: () => Promise.all([...attempts.keys()].map(cancel)) };
}
