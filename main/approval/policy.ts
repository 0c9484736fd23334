import type { Decision, Effect, Grant, PartVerdict, Verdict } from "../protocol/approvals.ts";
import type { Finding, Policy } from "./finding.ts";
import { judgeReadTool, judgeWrite } from "./paths.ts";
import { deniesTool, strictest, UNCHECKED, verdictOn } from "./verdict.ts";

export { deniesTool, type Policy };

interface Judged {
  finding: Finding;
  verdict: Verdict;
}

const FILE_TOOLS = ["edit", "replace", "write"];
const NO_EFFECT: Finding = { level: "free", rule: "no-effect", reason: "Changes nothing.", readOnly: true };

/** Judges each effect, and each command within a line, by itself. The strictest verdict stands for the call. */
export async function decide(policy: Policy, tool: string, effects: readonly Effect[]): Promise<Decision> {
  const denied = deniesTool(policy, tool);
  if (denied) return { ...denied, suggestions: [] };

  const found = await Promise.all(effects.map((effect) => examine(policy, effect)));
  const findings = found.flat();
  const judged = (findings.length > 0 ? findings : [NO_EFFECT]).map((finding) => ({
    finding,
    verdict: verdictOn(policy, tool, finding),
  }));
  // Among equal verdicts, a secret or a place outside the project is the reason to tell.
  const guarded = judged.filter(({ finding }) => finding.level === "guarded");
  const verdict = strictest([...guarded, ...judged].map((each) => each.verdict));
  const parts = judged.flatMap(partOf);
  const readOnly = judged.every(({ finding }) => finding.readOnly);
  return {
    ...verdict,
    ...(readOnly && { readOnly }),
    ...(parts.length > 0 && { parts }),
    ...offers(policy, tool, judged),
  };
}

/** Loads the shell parser while the model is still writing its first command. */
export function expectCall(tool: string): void {
  if (tool !== "bash" && tool !== "ssh") return;
  // A failure comes up again when the command is judged.
  import("./shell/parse.ts").then(({ parseLine }) => parseLine("true")).catch(() => {});
}

async function examine(policy: Policy, effect: Effect): Promise<Finding[]> {
  switch (effect.kind) {
    case "read":
      return [judgeReadTool(policy, effect.path)];
    case "write":
      return [judgeWrite(policy, effect.path)];
    case "command": {
      const { examineLine } = await import("./shell/line.ts");
      return examineLine(policy, effect);
    }
    case "code":
      return [judgeCode(policy, effect)];
    case "network":
      return [judgeRequest(policy, effect.url)];
    case "memory": {
      const reason = effect.writes ? "Saves to memory." : "Reads from memory.";
      return [{ level: "free", rule: "memory", reason, readOnly: !effect.writes }];
    }
    case "opaque":
      return [{ level: "ordinary", rule: "opaque", reason: effect.description }];
  }
}

function judgeRequest({ grants, fetchHosts }: Policy, url: string): Finding {
  const { host } = new URL(url);
  return {
    level: "ordinary",
    rule: "network",
    reason: `Connects to ${url}.`,
    readOnly: true,
    granted: grants.some((grant) => grant.kind === "fetch" && grant.host === host),
    listedHost: fetchHosts.find((listed) => listed.toLowerCase() === host),
    suggestion: { kind: "fetch", host },
  };
}

function judgeCode({ trusted }: Policy, { language, projectInterpreter }: Effect & { kind: "code" }): Finding {
  if (trusted || !projectInterpreter) {
    return { level: "ordinary", rule: "code", reason: `Runs ${language} code.`, unclear: true };
  }
  const reason = `Runs ${language} code with ${projectInterpreter}, a program from this project, which you have not trusted.`;
  return { level: "guarded", rule: "project-interpreter", reason, unclear: true };
}

function partOf({ finding, verdict }: Judged): PartVerdict[] {
  const flagged = verdict.action !== "allow" && (finding.level === "critical" || finding.level === "guarded");
  return finding.span ? [{ ...verdict, ...finding.span, flagged }] : [];
}

/** Grants are offered only if, together, they would let the same call through. */
function offers(policy: Policy, tool: string, judged: Judged[]): Pick<Decision, "suggestions" | "conversationOnly"> {
  const open = judged.filter(({ verdict }) => verdict.action !== "allow");
  const suggestions = new Map<string, Grant>();
  for (const each of open) {
    const grant = grantFor(tool, each);
    if (!grant) return { suggestions: [] };
    for (const one of withSiblings(policy, tool, grant)) suggestions.set(JSON.stringify(one), one);
  }
  const isOverridden = ({ finding }: Judged) =>
    policy.mode === "prompt" || finding.commandRule?.policy === "prompt" || finding.suggestion?.kind === "read";
  return { suggestions: [...suggestions.values()], ...(open.some(isOverridden) && { conversationOnly: true }) };
}

function grantFor(tool: string, { finding, verdict }: Judged): Grant | undefined {
  if (verdict.action === "deny" || verdict.critical || verdict.rule === UNCHECKED) return undefined;
  // One command is no reason to offer the whole shell, nor one page the whole web.
  if (finding.suggestion || finding.span || finding.level === "guarded") return finding.suggestion;
  return { kind: "tool", tool };
}

/** The file tools do one job, so one answer covers them all, except those that the user has given a policy. */
function withSiblings(policy: Policy, tool: string, grant: Grant): Grant[] {
  if (grant.kind !== "tool" || !FILE_TOOLS.includes(tool)) return [grant];
  return FILE_TOOLS.filter((name) => name === tool || !policy.tools[name]).map((name) => ({ ...grant, tool: name }));
}
