import { isDeepStrictEqual } from "node:util";
import type { Grant } from "../protocol/approvals.ts";
import type { SettingsStore } from "../settings/store.ts";

/** "Always allow" goes into the user's own settings, under the project's path: never into the repository. */
export async function saveGrants(settings: SettingsStore, project: string, grants: readonly Grant[]): Promise<void> {
  const tools = ["projects", project, "tools"];
  const addTo = (key: string, rule: unknown) =>
    settings.update([...tools, key], (written) => {
      const rules = Array.isArray(written) ? written : [];
      return rules.some((saved) => isDeepStrictEqual(saved, rule)) ? rules : [...rules, rule];
    });
  for (const grant of grants) {
    if (grant.kind === "tool") await settings.set([...tools, "approval", grant.tool], "allow");
    if (grant.kind === "fetch") await addTo("fetchHosts", grant.host);
    if (grant.kind === "command") {
      await addTo("commands", { match: grant.match, policy: "allow", ...(grant.host && { host: grant.host }) });
    }
  }
}
