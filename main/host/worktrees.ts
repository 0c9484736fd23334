import { existsSync } from "node:fs";
import type { Handlers } from "../protocol/methods/index.ts";
import type { WorktreeSummary, worktreeMethods } from "../protocol/methods/worktrees.ts";
import { hasMovedTo, placeAt } from "../storage/places.ts";
import { hasCopy, isPresent, type Worktree, WorktreeStore } from "../storage/worktrees.ts";
import type { Toolkit, ToolScope } from "./feature.ts";
import type { LeavingHook } from "./history.ts";
import type { WorktreeParts, WorktreeService } from "./worktree-service.ts";

/** Conversations in git worktrees of their own. What runs git is loaded on first use. */
export function createWorktrees(parts: WorktreeParts) {
  const store = new WorktreeStore(parts.context.home);
  let loading: Promise<WorktreeService> | undefined;

  function service(): Promise<WorktreeService> {
    loading ??= import("./worktree-service.ts").then(({ WorktreeService }) => new WorktreeService(parts, store));
    return loading;
  }

  const methods: Handlers<keyof typeof worktreeMethods> = {
    "worktrees.list": () => store.list().map(summarise),
    "worktrees.options": async ({ project }) => (await service()).options(project),
    "worktrees.start": async (request) => (await service()).start(request),
    "worktrees.preview": async ({ name }) => (await service()).preview(name),
    "worktrees.merge": async ({ name, ...request }) => (await service()).merge(name, request),
    "worktrees.handOver": async ({ name, id, ...request }) => (await service()).handOver(name, id, request),
    "worktrees.atRisk": async ({ name }) => (await service()).atRisk(name),
    "worktrees.leavingWith": ({ id }) => leavingWith(id),
    "worktrees.remove": async ({ name }) => (await service()).remove(name),
    "worktrees.restore": async ({ name }) => (await service()).restore(name),
    "worktrees.discard": async ({ name }) => (await service()).discard(name),
  };

  /** A worktree goes with the last conversation that uses it. One whose repository is gone stays as it is. */
  async function leavingWith(id: string): Promise<string | null> {
    const all = await parts.store.list();
    const folder = all.find((each) => each.id === id)?.project;
    const worktree = folder ? store.at(folder) : undefined;
    if (!worktree || !isPresent(worktree) || !existsSync(worktree.repository)) return null;
    return all.some((other) => other.project === folder && other.id !== id && !other.archived) ? null : worktree.name;
  }

  const beforeLeaving: LeavingHook = async ({ id }) => {
    const name = await leavingWith(id);
    if (name) await (await service()).remove(name);
  };

  /** Gives a project the worktrees that were made from it under another path. */
  async function recognise(project: string): Promise<void> {
    const here = placeAt(project);
    const moved = store
      .list()
      .filter((each) => here && hasMovedTo({ project: each.project, folder: each.identity }, here));
    for (const { name } of moved) await (await service()).follow(name, project);
  }

  return { methods, beforeLeaving, recognise };
}

export function worktreeBriefing(home: string, { project }: ToolScope): Toolkit {
  const worktree = new WorktreeStore(home).at(project);
  return { tools: () => [], instructions: () => (worktree ? [briefing(worktree)] : []) };
}

function briefing({ branch, base, port }: Worktree): string {
  return `The project folder is in a git worktree of your own, on branch ${branch}, made from ${base}. Work only here: the user merges it back, committed or not. Give any server port ${port} ($BELAY_PORT) or one of the next nine.`;
}

function summarise(worktree: Worktree): WorktreeSummary {
  const { name, project, folder, branch, base, port, copyPath } = worktree;
  const state = isPresent(worktree) ? "present" : hasCopy(worktree) ? "kept" : "removed";
  return { name, project, folder, branch, base, port, state, copyPath };
}
