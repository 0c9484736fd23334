import { isDeepStrictEqual } from "node:util";
import type { Grant } from "../protocol/approvals.ts";
import type { SettingsStore } from "../settings/store.ts";

/** "Always allow" goes into the user's own settings, under the project's path: never into the repository. */
export async function saveGrants(settings: SettingsStore, project: string, grants: readonly Grant[]): Promise<void> {
  const tools = ["projects", project, "tools"];
  for (const grant of grants) {
    if (grant.kind === "read") continue;
    if (grant.kind === "tool") {
      await settings.set([...tools, "approval", grant.tool], "allow");
      continue;
    }
    const rule = { match: grant.match, policy: "allow", ...(grant.host && { host: grant.host }) };
    await settings.update([...tools, "commands"], (written) => {
      const rules = Array.isArray(written) ? written : [];
      return rules.some((saved) => isDeepStrictEqual(saved, rule)) ? rules : [...rules, rule];
    });
  }
}
