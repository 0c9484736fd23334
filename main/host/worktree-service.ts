import { randomBytes } from "node:crypto";
import { existsSync } from "node:fs";
import { basename, join } from "node:path";
import type * as z from "zod";
import { repositoryRoot } from "../git/head.ts";
import type { GitPlace } from "../git/run.ts";
import { createWorktree, relink } from "../git/worktrees/create.ts";
import { type Checkouts, ignoredPaths, localBranches, tipOf } from "../git/worktrees/facts.ts";
import { type MergeRequest, mergeBack, openConflicts, previewMerge } from "../git/worktrees/merge.ts";
import { atRisk, discardCopy, removeWorktree, restoreWorktree } from "../git/worktrees/removal.ts";
import { UsageError } from "../protocol/errors.ts";
import type { MergePreview, WorktreeOptions, worktreeMethods } from "../protocol/methods/worktrees.ts";
import { count } from "../protocol/text.ts";
import type { ConversationStore } from "../storage/conversations/store.ts";
import { placeAt } from "../storage/places.ts";
import { projectPath } from "../storage/projects.ts";
import { isPresent, type Worktree, type WorktreeStore } from "../storage/worktrees.ts";
import { withLock } from "../system/lock.ts";
import type { HostContext } from "./feature.ts";
import type { OpenSessions } from "./open-sessions.ts";
import { claimCheckout } from "./shared-checkout.ts";
import type { Processes } from "./shell.ts";
import { runUserCommand } from "./user-shell.ts";

/** Below the range that systems hand out by themselves. */
const FIRST_PORT = 20_000;
const PORTS_EACH = 10;
const STALE = ["worktrees.list", "worktrees.options", "projects.status", "history.overview", "git.changes"] as const;

type StartRequest = z.output<(typeof worktreeMethods)["worktrees.start"]["params"]>;

export interface WorktreeParts {
  context: HostContext;
  processes: Processes;
  store: ConversationStore;
  sessions: OpenSessions;
  /** Ends the terminals and servers that run in a folder. */
  release(folder: string): Promise<unknown>;
}

export class WorktreeService {
  constructor(
    private readonly parts: WorktreeParts,
    private readonly worktrees: WorktreeStore,
  ) {}

  async options(project: string): Promise<WorktreeOptions> {
    const main = await this.#place(repositoryOf(project), project);
    const [branches, ignored] = await Promise.all([localBranches(main), copyablePaths(main)]);
    const { copy = [], setup = "" } = this.parts.context.settings.get().projects[project]?.worktree ?? {};
    const names = branches.map(({ name }) => name);
    return { branches: names, ignored, copy: copy.filter((path) => ignored.includes(path)), setup };
  }

  async start({ project: folder, base, copy, setup, ...choices }: StartRequest): Promise<{ id: string }> {
    const { context, store, sessions } = this.parts;
    const project = projectPath(folder);
    context.settings.assertUsable(project);
    const worktree = await this.#create(project, base, copy);
    await this.#remember(project, copy, setup);
    const id = store.create(worktree.folder);
    const session = await sessions.use(id);
    if (Object.values(choices).some(Boolean)) await session.choose(choices);
    if (setup.trim()) await runUserCommand(session, setup);
    return { id };
  }

  async preview(name: string): Promise<MergePreview> {
    const worktree = this.worktrees.get(name);
    return previewMerge(await this.#checkouts(worktree), worktree);
  }

  merge(name: string, request: MergeRequest): Promise<void> {
    return this.#change(name, async (worktree) => {
      const { files, target } = await mergeBack(await this.#checkouts(worktree), worktree, request);
      const text = `The work so far is committed and merged into ${target}: ${count(files.length, "file", "files")}.`;
      for (const { scope } of this.#sessionsIn(worktree)) if (!scope.parent) scope.notify("info", text, true);
    });
  }

  async handOver(name: string, id: string, request: MergeRequest): Promise<void> {
    const session = await this.parts.sessions.use(id);
    const preview = await this.#change(name, async (worktree) => {
      if (session.project !== worktree.folder) throw new UsageError("That conversation works in another folder.");
      return openConflicts(await this.#checkouts(worktree), worktree, request);
    });
    await session.conversation.send([{ type: "text", text: assignmentFor(preview) }]);
  }

  async atRisk(name: string) {
    const worktree = this.worktrees.get(name);
    return atRisk(await this.#checkouts(worktree), worktree);
  }

  remove(name: string): Promise<void> {
    return this.#change(name, async (worktree) => {
      const places = await this.#checkouts(worktree);
      const closing = this.#sessionsIn(worktree).map((session) => session.closeToolkits());
      await Promise.all([...closing, this.parts.release(worktree.folder)]);
      await removeWorktree(places, this.worktrees, worktree);
    });
  }

  restore(name: string): Promise<void> {
    return this.#change(name, async (worktree) => {
      if (!isPresent(worktree)) await restoreWorktree(await this.#main(worktree), worktree);
    });
  }

  discard(name: string): Promise<void> {
    return this.#change(name, async (worktree) => {
      await discardCopy(await this.#place(worktree.repository, worktree.project), worktree);
    });
  }

  follow(name: string, project: string): Promise<void> {
    return this.#alone(async () => {
      await this.worktrees.save(name, await relink(this.worktrees.get(name), project));
    });
  }

  async #create(project: string, base: string, copy: string[]): Promise<Worktree> {
    const repository = repositoryOf(project);
    const main = await this.#place(repository, project);
    const start = await tipOf(main, base);
    if (!start) throw new UsageError(`There is no branch ${base} with a commit to start a worktree from.`);
    const ignored = copy.length > 0 ? await ignoredPaths(main) : [];
    const bound = copy.find((path) => isVirtualEnvironment(main, path));
    if (bound)
      throw new UsageError(`A copy of ${bound} would run your checkout's code. Make one in the set-up command.`);
    const stray = copy.find((path) => !ignored.includes(path));
    if (stray) throw new UsageError(`${stray} is not one of the repository's ignored files, so it cannot be copied.`);
    const tag = randomBytes(3).toString("hex");
    const name = [
      ...(basename(repository)
        .toLowerCase()
        .slice(0, 40)
        .match(/[a-z0-9]+/g) ?? []),
      tag,
    ].join("-");
    return this.#alone(async () => {
      const record = { project, repository, base, branch: `belay-${tag}`, port: this.#freePort(), copied: copy };
      const worktree = await this.worktrees.save(name, { ...record, identity: placeAt(project)?.folder });
      await createWorktree(main, worktree, start).catch(async (error) => {
        await this.worktrees.forget(name);
        throw error;
      });
      return worktree;
    });
  }

  async #remember(project: string, copy: string[], setup: string): Promise<void> {
    const { settings } = this.parts.context;
    if (copy.length > 0 || setup || settings.get().projects[project]?.worktree) {
      await settings.set(["projects", project, "worktree"], { copy, setup });
    }
  }

  #freePort(): number {
    const taken = new Set(this.worktrees.list().flatMap((each) => (isPresent(each) ? [each.port] : [])));
    let port = FIRST_PORT;
    while (taken.has(port)) port += PORTS_EACH;
    return port;
  }

  /** Refused while a turn runs in the worktree, in this process or another. */
  #change<Value>(name: string, work: (worktree: Worktree) => Promise<Value>): Promise<Value> {
    return this.#alone(async () => {
      const worktree = this.worktrees.get(name);
      const { isShared, release } = claimCheckout(this.parts.context.home, worktree.root);
      release();
      const isRunning = this.#sessionsIn(worktree).some(({ transcript }) => transcript.state.running);
      if (isRunning || (isShared && isPresent(worktree))) {
        throw new UsageError("A turn is running in this worktree. Wait for it to end, or stop it, first.");
      }
      return work(worktree);
    });
  }

  #alone<Value>(work: () => Promise<Value>): Promise<Value> {
    const { home, announce } = this.parts.context;
    return withLock(join(home, "locks", "worktrees"), work).finally(() => {
      for (const method of STALE) announce({ type: "stale", method });
    });
  }

  #sessionsIn({ folder }: Worktree) {
    return this.parts.sessions.all().filter(({ project }) => project === folder);
  }

  async #checkouts(worktree: Worktree): Promise<Checkouts> {
    const { root, folder } = worktree;
    // Without its own `.git`, git would take a repository further up for it.
    if (!isPresent(worktree)) throw new UsageError(`There is no worktree at ${root} any more.`);
    return { main: await this.#main(worktree), own: await this.#place(root, folder) };
  }

  #main({ repository, project }: Worktree): Promise<GitPlace> {
    if (!existsSync(join(repository, ".git"))) {
      throw new UsageError(
        `This worktree's repository is no longer at ${repository}. Open the project where it is now.`,
      );
    }
    return this.#place(repository, project);
  }

  async #place(cwd: string, project: string): Promise<GitPlace> {
    const { context, processes } = this.parts;
    return { cwd, environment: await processes.environment.forChildren(), trusted: context.trust.isTrusted(project) };
  }
}

function repositoryOf(project: string): string {
  const repository = repositoryRoot(projectPath(project));
  if (!repository) throw new UsageError(`${project} is not in a git repository, so it can have no worktree.`);
  return repository;
}

function assignmentFor({ target, conflicts }: MergePreview): string {
  return [
    `${target} has been merged into this worktree, with conflicts. Paths are from the repository's top:`,
    conflicts.map(({ path, reason }) => `- ${path}: ${reason}`).join("\n"),
    "Resolve them so that the intent of both sides holds, remove every conflict marker, and check the result. Do not abort or commit the merge: I will finish it.",
  ].join("\n\n");
}

async function copyablePaths(main: GitPlace): Promise<string[]> {
  return (await ignoredPaths(main)).filter((path) => !isVirtualEnvironment(main, path));
}

/** Python's environments hold absolute paths, so a copy tests, and installs into, the checkout that it came from. */
function isVirtualEnvironment({ cwd }: GitPlace, path: string): boolean {
  return existsSync(join(cwd, path, "pyvenv.cfg"));
}
