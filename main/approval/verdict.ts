import type { Action, Verdict } from "../protocol/approvals.ts";
import type { CommandRule } from "../protocol/settings/approvals.ts";
import type { Finding, Policy } from "./finding.ts";

const ACTIONS = { allow: "allow", prompt: "ask", deny: "deny" } as const;
const SEVERITY: Record<Action, number> = { allow: 0, ask: 1, deny: 3 };

/** Weighs a finding against the mode and the user's rules. The first step that applies decides. */
export function verdictOn(policy: Policy, tool: string, finding: Finding): Verdict {
  const { level, reason, commandRule } = finding;
  const rule = `built-in: ${finding.rule}`;
  if (commandRule?.policy === "deny") return byCommandRule(commandRule);
  if (policy.planning && !finding.readOnly) {
    return { action: "deny", rule: "plan mode", reason: `Plan mode is read-only. ${reason}` };
  }
  // After every deny, so that a critical command only ever tightens.
  if (level === "critical") return { action: "ask", rule, reason, critical: true };
  if (finding.unclear && deniesCommands(policy)) {
    return { action: "ask", rule: UNCHECKED, reason: `${reason} It cannot be checked against the deny rules.` };
  }
  if (policy.mode === "auto") return { action: "allow", rule: "tools.approvalMode: auto", reason: "The mode is auto." };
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

function isGranted(policy: Policy, tool: string, finding: Finding): boolean {
  if (finding.granted) return true;
  return finding.level !== "guarded" && policy.grants.some((grant) => grant.kind === "tool" && grant.tool === tool);
}

function byUserRules(policy: Policy, tool: string, finding: Finding): Verdict | undefined {
  if (finding.commandRule) return byCommandRule(finding.commandRule);
  const value = policy.tools[tool];
  const rule = `tools.approval.${tool}: ${value}`;
  if (value === "allow" && finding.level !== "guarded") {
    return { action: "allow", rule, reason: `The settings allow ${tool}.` };
  }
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
