import type { approvalSettings, PolicyValue } from "../protocol/settings/approvals.ts";
import type { Settings } from "../protocol/settings/index.ts";
import { outputSettings } from "../protocol/settings/shell.ts";

type Tools = Settings["tools"];
type Written = Record<string, unknown>;

/** Sections that a repository may set freely, because none of them runs, permits or reaches anything. */
const HARMLESS = ["edit", "read", "bashInterceptor"] as const;
const STRICTNESS: PolicyValue[] = ["allow", "prompt", "deny"];

/** Adds the rules that the user saved for this project in their own settings. A deny is never lifted. */
export function withSavedRules(user: Settings, project: string): Settings {
  const saved = user.projects[project]?.tools;
  if (!saved) return user;
  const denied = Object.entries(user.tools.approval).filter(([, policy]) => policy === "deny");
  const approval = { ...user.tools.approval, ...saved.approval, ...Object.fromEntries(denied) };
  const commands = [...user.tools.commands, ...saved.commands];
  const fetchHosts = [...user.tools.fetchHosts, ...saved.fetchHosts];
  return { ...user, tools: { ...user.tools, approval, commands, fetchHosts } };
}

/** Lays a repository's `.belay/config.yml` over the user's settings. It can tighten policy, and never loosen it. */
export function withProjectFile(user: Settings, own: Settings, written: Written): Settings {
  const writtenTools = (written.tools ?? {}) as Written;
  const limits = Object.keys(outputSettings).filter((key) => key in writtenTools);
  const sections = HARMLESS.map((key) => [key, { ...user[key], ...pick(own[key], Object.keys(written[key] ?? {})) }]);
  const policy = tightened(user.tools, own.tools, "approvalMode" in writtenTools);
  return { ...user, ...Object.fromEntries(sections), tools: { ...user.tools, ...pick(own.tools, limits), ...policy } };
}

/** What `withProjectFile` passes over. */
export function ignoredProjectKeys(own: Settings, written: Written): string[] {
  const allowed: string[] = [...HARMLESS, "tools", "version"];
  const { approvalMode, approval, commands, fetchHosts } = own.tools;
  return [
    ...Object.keys(written).filter((key) => key in own && !allowed.includes(key)),
    ...(approvalMode === "auto" ? ["tools.approvalMode"] : []),
    ...Object.keys(approval).flatMap((tool) => (approval[tool] === "allow" ? [`tools.approval.${tool}`] : [])),
    ...commands.flatMap(({ policy }, index) => (policy === "allow" ? [`tools.commands.${index}`] : [])),
    ...(fetchHosts.length > 0 ? ["tools.fetchHosts"] : []),
  ];
}

function tightened(user: Tools, own: Tools, setsMode: boolean): Pick<Tools, keyof typeof approvalSettings> {
  const mode = setsMode ? own.approvalMode : "auto";
  // `prompt` is not applied as a mode, since it would also switch off the user's `prompt` entries.
  const counts = (policy: PolicyValue) => mode !== "prompt" || policy !== "allow";
  const approval = Object.fromEntries(Object.entries(user.approval).filter(([, policy]) => counts(policy)));
  for (const [tool, policy] of Object.entries(own.approval)) {
    if (STRICTNESS.indexOf(policy) > STRICTNESS.indexOf(approval[tool] ?? "allow")) approval[tool] = policy;
  }
  return {
    approvalMode: user.approvalMode === "auto" && mode !== "auto" ? "custom" : user.approvalMode,
    approval,
    commands: [
      ...user.commands.filter(({ policy }) => counts(policy)),
      ...own.commands.filter(({ policy }) => policy !== "allow"),
    ],
    fetchHosts: counts("allow") && own.approval.fetch !== "prompt" ? user.fetchHosts : [],
  };
}

function pick(source: object, keys: string[]): object {
  return Object.fromEntries(Object.entries(source).filter(([key]) => keys.includes(key)));
}
