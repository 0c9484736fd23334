import type { Action, Verdict } from "../protocol/approvals.ts";
import type { CommandRule } from "../protocol/settings/approvals.ts";
import type { Finding, Policy } from "./finding.ts";

const ACTIONS = { allow: "allow", prompt: "ask", deny: "deny" } as const;
const SEVERITY: Record<Action, number> = { allow: 0, ask: 1, deny: 3 };

/** A denied tool is denied in every mode, whatever the call. */
export function deniesTool(policy: Policy, tool: string): Verdict | undefined {
  if (policy.tools[tool] !== "deny") return undefined;
  return { action: "deny", rule: `tools.approval.${tool}: deny`, reason: `The settings deny the ${tool} tool.` };
}

/** Weighs a finding against the mode and the user's rules. The first step that applies decides. */
export function verdictOn(policy: Policy, tool: string, finding: Finding): Verdict {
  const { level, reason, commandRule } = finding;
  const rule = `built-in: ${finding.rule}`;
  if (commandRule?.policy === "deny") return byCommandRule(commandRule);
  const denied = finding.actsAs ? deniesTool(policy, finding.actsAs) : undefined;
  if (denied) return { ...denied, reason: `${reason} ${denied.reason}` };
  if (policy.planning && !finding.readOnly) {
    return { action: "deny", rule: "plan mode", reason: `Plan mode is read-only. ${reason}` };
  }
  // After every deny, so that a critical command only ever tightens.
  if (level === "critical") return { action: "ask", rule, reason, critical: true };
  if (finding.unclear && deniesCommands(policy)) {
    return { action: "ask", rule: UNCHECKED, reason: `${reason} It cannot be checked against the deny rules.` };
  }
  if (policy.mode === "auto") return { action: "allow", rule: "tools.approvalMode: auto", reason: "The mode is auto." };
  if (level === "unreadable") return { action: "ask", rule, reason };
  if (isGranted(policy, tool, finding)) {
    return { action: "allow", rule: "conversation grant", reason: "Allowed for this conversation." };
  }
  const byUser = policy.mode === "custom" ? byUserRules(policy, tool, finding) : undefined;
  return byUser ?? { action: level === "free" ? "allow" : "ask", rule, reason };
}

/** The rule behind a question that no grant can spare. */
export const UNCHECKED = "built-in: deny-rules-unchecked";

/** The first of the most severe. */
export function strictest<Judged extends Verdict>(verdicts: readonly Judged[]): Judged {
  const severity = (verdict: Verdict) => SEVERITY[verdict.action] + (verdict.critical ? 1 : 0);
  return verdicts.reduce((worst, verdict) => (severity(verdict) > severity(worst) ? verdict : worst));
}

function deniesCommands({ commands, tools }: Policy): boolean {
  return tools.bash === "deny" || commands.some((rule) => rule.policy === "deny");
}

/** An `allow` for a file tool covers the project only. One for the shell could not be held to that. */
function reaches(tool: string, finding: Finding): boolean {
  return finding.level !== "guarded" || (finding.span !== undefined && tool !== finding.actsAs);
}

function isGranted(policy: Policy, tool: string, finding: Finding): boolean {
  const isNamed = (name: string) => (name === tool || name === finding.actsAs) && reaches(name, finding);
  return finding.granted || policy.grants.some((grant) => grant.kind === "tool" && isNamed(grant.tool));
}

function byUserRules(policy: Policy, tool: string, finding: Finding): Verdict | undefined {
  if (finding.commandRule) return byCommandRule(finding.commandRule);
  if (finding.listedHost) {
    return {
      action: "allow",
      rule: `tools.fetchHosts: ${finding.listedHost}`,
      reason: "The settings allow this host.",
    };
  }
  const byOtherTool = finding.actsAs ? byToolPolicy(policy, finding.actsAs, finding) : undefined;
  return byOtherTool ?? byToolPolicy(policy, tool, finding);
}

function byToolPolicy(policy: Policy, tool: string, finding: Finding): Verdict | undefined {
  const value = policy.tools[tool];
  const rule = `tools.approval.${tool}: ${value}`;
  if (value === "allow" && reaches(tool, finding))
    return { action: "allow", rule, reason: `The settings allow ${tool}.` };
  if (value !== "prompt") return undefined;
  const reason = finding.level === "free" ? `The settings say to ask before each use of ${tool}.` : finding.reason;
  return { action: "ask", rule, reason };
}

function byCommandRule({ match, policy }: CommandRule): Verdict {
  const verb = { allow: "allows this", prompt: "says to ask", deny: "denies this" }[policy];
  return {
    action: ACTIONS[policy],
    rule: `tools.commands: ${policy} ${match}`,
    reason: `The rule "${match}" ${verb}.`,
  };
}
