import { existsSync } from "node:fs";
import { currentBranch } from "../git/head.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import type { projectMethods } from "../protocol/methods/projects.ts";
import { ProjectStore } from "../storage/projects.ts";
import type { HostContext } from "./feature.ts";

export function createProjects(
  context: HostContext,
  onClosed: (project: string) => Promise<void>,
): Handlers<keyof typeof projectMethods> {
  const store = new ProjectStore(context.home);
  const changed = () => context.announce({ type: "stale", method: "projects.list" });
  return {
    "projects.list": () => store.list(),
    "projects.open": ({ path }) => store.open(path).finally(changed),
    "projects.show": async ({ path, conversationId }) => {
      const project = await store.open(path).finally(changed);
      context.announce({ type: "show", project: project.path, conversationId });
    },
    "projects.close": ({ path }) =>
      store
        .close(path)
        .finally(changed)
        .then(() => onClosed(path)),
    "projects.status": ({ path }) => ({ exists: existsSync(path), branch: currentBranch(path) }),
  };
}
