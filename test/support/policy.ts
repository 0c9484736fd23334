import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { decide } from "../../main/approval/policy.ts";
import { tempFolder, tempRepository } from "./folders.ts";

/** A repository with a secret in it and links that lead out, and ways to get verdicts there. Nothing is ever run. */
export function policyScene() {
  const outside = tempFolder({ "notes.txt": "notes", "docs/a.md": "a", "docs/id_rsa": "key" });
  const home = tempFolder({ "config.yml": "", "secrets.json": "{}" });
  const project = tempRepository({
    ".gitignore": ".env\n",
    ".env": "KEY=1",
    ".env.example": "KEY=",
    "README.md": "# Read me",
    "package.json": "{}",
    "src/index.ts": "export {};",
    "src/util.ts": "export {};",
    "test/index.test.ts": "",
    "build/out.js": "",
  });
  const links = { away: outside, "innocent.txt": ".env", hooks: ".git/hooks", dangling: join(outside, "new.txt") };
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(project, name));

  const defaults = {
    mode: "custom",
    planning: false,
    trusted: false,
    tools: {},
    commands: [],
    fetchHosts: [],
    grants: [],
  };
  const judge = (tool: string, effects, policy = {}) =>
    decide({ ...defaults, project, home, ...policy }, tool, effects);
  const line = (command: string, policy = {}, effect = {}) =>
    judge(effect.host ? "ssh" : "bash", [{ kind: "command", command, cwd: project, ...effect }], policy);
  /** Those of the lines whose decision is not as expected, each with its reason. */
  async function exceptions(commands: string[], policy: object, isExpected) {
    const found = [];
    for (const command of commands) {
      const decision = await line(command, policy);
      if (!isExpected(decision)) found.push(`${command} => ${decision.action}: ${decision.reason}`);
    }
    return found;
  }
  return { project, home, outside, judge, line, exceptions };
}

export const allow = (match: string) => ({ match, policy: "allow" });
export const deny = (match: string) => ({ match, policy: "deny" });
