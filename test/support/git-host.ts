import { readFileSync } from "node:fs";
import { join } from "node:path";
import { git, writeIn } from "./folders.ts";
import { startConversation } from "./host.ts";

/** A real host, and the changes pane's requests for one project. */
export async function reviewing(project: string, { trusted = true, ...options } = {}) {
  const started = await startConversation({ project, ...options });
  const ask = (method, params = {}) => started.host.request(method, { project, ...params });
  if (trusted) await ask("trust.answer", { fingerprint: (await ask("trust.status")).fingerprint, trusted });
  const files = async () => (await ask("git.changes")).files;
  const shown = async (path: string) => ({ path, version: (await files()).find((file) => file.path === path).version });
  async function picks(parts) {
    const listed = await files();
    return listed.flatMap(({ path, version }) => (parts[path] ? { path, version, part: parts[path] } : []));
  }
  return {
    ...started,
    ask,
    files,
    shown,
    picks,
    git: (...args: string[]) => git(project, ...args),
    write: (contents) => writeIn(project, contents),
    read: (path: string) => readFileSync(join(project, path), "latin1"),
    summary: async () =>
      (await files()).map(({ status, path, from }) => [status, from, path].filter(Boolean).join(" ")),
    changedLines: async (path: string) =>
      (await ask("git.diff", { path })).diff.hunks.flatMap(({ lines }) => lines.filter((line) => line[0] !== " ")),
    revert: async (path: string, hunk = undefined) => ask("git.revert", { ...(await shown(path)), hunk }),
    restore: async () => ask("git.restore", { id: (await ask("git.discarded")).id }),
    commit: async (parts, more = {}) => ask("git.commit", { picks: await picks(parts), message: "Change it", ...more }),
  };
}
