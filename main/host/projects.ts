import { existsSync } from "node:fs";
import { currentBranch } from "../git/head.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import type { projectMethods } from "../protocol/methods/projects.ts";
import { ProjectStore } from "../storage/projects.ts";
import type { HostContext } from "./feature.ts";

export function createProjects(
  context: HostContext,
  onOpened: (project: string) => void,
  onClosed: (project: string) => Promise<void>,
): Handlers<keyof typeof projectMethods> {
  const store = new ProjectStore(context.home);
  const changed = () => context.announce({ type: "stale", method: "projects.list" });
  return {
    "projects.list": () => store.list(),
    "projects.open": async ({ path }) => {
      const project = await store.open(path).finally(changed);
      onOpened(project.path);
      return project;
    },
    "projects.close": ({ path }) =>
      store
        .close(path)
        .finally(changed)
        .then(() => onClosed(path)),
    "projects.status": ({ path }) => ({ exists: existsSync(path), branch: currentBranch(path) }),
  };
}
