import { existsSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { attempt } from "../protocol/errors.ts";
import { displayPath, isInside, realPath } from "../system/real-path.ts";
import type { Finding, Policy } from "./finding.ts";
import { foldPath, isSecretPath } from "./secrets.ts";

/** Files that decide what runs later, or who may run it. Matched against the folded path. */
const CRITICAL_PLACES: [RegExp, string][] = [
  [/\/(\.git[. ]*|git~1)(\/|$)/, "git's own data"],
  [/\/(\.gitconfig|\.config\/git\/config)$/, "git's settings"],
  [/\/\.belay(\/(config\.yml|mcp\.json))?$|\/\.mcp\.json$/, "Belay's settings"],
  [
    /\/\.(bashrc|bash_(profile|login|logout|aliases)|profile|z(shrc|shenv|profile|login|logout)|[kc]shrc|tcshrc)$/,
    "a shell start-up file",
  ],
  [/\/\.config\/fish\/|powershell_profile\.ps1$/, "a shell start-up file"],
  [
    /\/(\.config\/(autostart|systemd)|library\/launch(agents|daemons))(\/|$)/,
    "a list of programs that start by themselves",
  ],
  [/\/\.ssh(\/|$)/, "part of the ssh set-up"],
  [/^(\/private)?\/(etc|boot)(\/|$)|^\/(proc\/sys|sys\/)/, "a system file"],
  [/^\/dev\/(?!(null|zero|tty|stdout|stderr|fd\/\d+|pts\/\d+|(shm|tcp|udp)\/.*)$)/s, "a device"],
];

/** Dotfiles are often links into a repository, where they go by other names. */
const LINKED_DOTFILES = [".bashrc", ".bash_profile", ".profile", ".zshrc", ".zshenv", ".zprofile", ".gitconfig"];

/** Where `path` leads, or nothing if that cannot be told, as in a loop of links. */
export function tryRealPath(base: string, path: string): string | undefined {
  return attempt(() => realPath(base, path));
}

/** Never throws, since a shell line may name any path, even one that cannot be looked at. */
export function isFolder(path: string): boolean {
  return attempt(() => statSync(path, { throwIfNoEntry: false })?.isDirectory()) ?? false;
}

export function judgeRead(policy: Policy, path: string): Finding {
  const shown = displayPath(policy.project, path);
  if (isSecretPath(path, policy.home)) {
    return { level: "guarded", rule: "read-secret", reason: `Reads ${shown}, which may hold secrets.`, readOnly: true };
  }
  if (!isInside(policy.project, path)) {
    return { level: "guarded", rule: "read-outside", reason: `Reads ${shown}, outside the project.`, readOnly: true };
  }
  return { level: "free", rule: "read-project", reason: "Reads inside the project.", readOnly: true };
}

/** A read by one of Belay's own tools, for which the user can open a folder or one secret for the conversation. */
export function judgeReadTool(policy: Policy, path: string): Finding {
  const finding = judgeRead(policy, path);
  if (finding.level === "free") return finding;
  const isSecret = finding.rule === "read-secret";
  const covers = (granted: string) => granted === path || (!isSecret && isInside(granted, path));
  const folder = isFolder(path) ? path : dirname(path);
  const isWide = isInside(folder, homedir()) || isInside(folder, policy.home);
  return {
    ...finding,
    granted: policy.grants.some((grant) => grant.kind === "read" && covers(grant.path)),
    suggestion: { kind: "read", path: isSecret || isWide ? path : folder },
  };
}

export function judgeWrite(policy: Policy, path: string): Finding {
  const shown = displayPath(policy.project, path);
  const place = criticalPlace(policy, path);
  if (place) return { level: "critical", rule: "write-critical", reason: `Changes ${shown}, which is ${place}.` };
  if (!isInside(policy.project, path)) {
    return { level: "guarded", rule: "write-outside", reason: `Changes ${shown}, outside the project.` };
  }
  if (isSecretPath(path, policy.home)) {
    return { level: "guarded", rule: "write-secret", reason: `Changes ${shown}, which may hold secrets.` };
  }
  return { level: "ordinary", rule: "write-project", reason: `Changes ${shown}.` };
}

export function criticalPlaceByName(path: string): string | undefined {
  const folded = foldPath(path);
  return CRITICAL_PLACES.find(([pattern]) => pattern.test(folded))?.[1];
}

function criticalPlace(policy: Policy, path: string): string | undefined {
  const place = criticalPlaceByName(path);
  if (place) return place;
  if (isBelayData(policy, path)) return "part of Belay's settings and data";
  const isLinked = LINKED_DOTFILES.some((name) => leadsTo(homedir(), name, path));
  return isLinked ? "linked as a start-up file" : undefined;
}

function isBelayData({ home, project }: Policy, path: string): boolean {
  const realHome = tryRealPath(home, ".") ?? home;
  // A project may itself lie in the data folder, as a worktree does.
  const isProjectFile = project !== realHome && isInside(realHome, project) && isInside(project, path);
  if (isInside(foldPath(realHome), foldPath(path)) && !isProjectFile) return true;
  return leadsTo(home, "config.yml", path);
}

function leadsTo(folder: string, name: string, path: string): boolean {
  return existsSync(join(folder, name)) && tryRealPath(folder, name) === path;
}
