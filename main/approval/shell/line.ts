import type { CommandEffect } from "../../protocol/approvals.ts";
import { isInside } from "../../system/real-path.ts";
import type { Finding, Policy, Span } from "../finding.ts";
import { tryRealPath } from "../paths.ts";
import { judgeTarget, STREAM } from "./changes.ts";
import { embedsCommand, hiddenCommand } from "./code.ts";
import { assessCommand, ordinary, whyNotPlain } from "./command.ts";
import { type Launch, launchOf } from "./launch.ts";
import { parseLine } from "./parse.ts";
import { assessSecretArguments, judgeSource, READ_ONLY } from "./reading.ts";
import { type Assessment, applyRules } from "./rules.ts";
import { expandGlobs, type Scene } from "./scene.ts";
import {
  AMBIGUOUS,
  type Command,
  type Construct,
  programOf,
  type Redirect,
  type Step,
  Unreadable,
  type Word,
} from "./syntax.ts";
import { FETCHERS } from "./tables/launchers.ts";
import { RESERVED_WORDS } from "./tables/names.ts";
import { unreadableLine } from "./unreadable.ts";

const MAX_LOOKUPS = 3000;
const MAX_LAUNCHES = 50;

const CONSTRUCTS: Record<Construct["kind"], Assessment> = {
  evaluation: {
    level: "ordinary",
    rule: "evaluation",
    reason: "Evaluates variables, which can hold commands.",
    hidden: true,
  },
  function: {
    level: "ordinary",
    rule: "function",
    reason: "Defines a function, which can stand in for any command.",
    hidden: true,
  },
  forkBomb: { level: "critical", rule: "fork-bomb", reason: "Starts copies of itself without end." },
};

/** A finding for each command, redirect and doubtful construct in a shell line, with its place in the line. */
export async function examineLine(policy: Policy, { command, cwd, host, tainted }: CommandEffect): Promise<Finding[]> {
  const folder = host ? "/remote" : (tryRealPath(policy.project, cwd) ?? cwd);
  const scene: Scene = {
    policy,
    host,
    shell: { folders: [folder], tainted },
    budget: { lookups: MAX_LOOKUPS, launches: MAX_LAUNCHES },
  };
  const start = host || isInside(policy.project, folder) ? [] : [startsOutside(scene, folder)];
  return [...start, ...(await examineScript(scene, command))];
}

/** Counts as a `cd`, so that a rule for that folder can allow it. */
function startsOutside(scene: Scene, folder: string): Finding {
  const word = (text: string): Word => ({ start: 0, end: 0, text, known: true });
  const target = word(folder);
  const command: Command = { kind: "command", start: 0, end: 0, words: [word("cd"), target], variables: [] };
  const reason = `Works in ${folder}, outside the project.`;
  return applyRules(scene, command, {
    level: "guarded",
    rule: "folder-outside",
    reason,
    readOnly: true,
    guarded: [target],
  });
}

async function examineScript(outer: Scene, source: string): Promise<Finding[]> {
  const { steps, problem } = await parseLine(source);
  const scene = { ...outer, fetches: outer.fetches || steps.some(fetches), deletesInput: steps.some(deletesInput) };
  const findings: Finding[] = [];
  try {
    for (const step of steps) findings.push(...(await examineStep(scene, step, source)));
  } catch (error) {
    if (!(error instanceof Unreadable)) throw error;
    return [...unreadableLine(source, error.message), ...findings];
  }
  return problem ? [...unreadableLine(source, problem), ...findings] : findings;
}

function fetches(step: Step): boolean {
  if (step.kind !== "command") return false;
  const names = launchOf(step)
    ? step.words.flatMap((word) => word.text.split(/\s+/, 9).map((text) => ({ ...word, text })))
    : step.words.slice(0, 1);
  return names.some((name) => FETCHERS.test(programOf({ words: [name] })));
}

function deletesInput(step: Step): boolean {
  const programs = step.kind === "command" ? step.words.map((word) => programOf({ words: [word] })) : [];
  return programs.includes("xargs") && programs.includes("rm");
}

async function examineStep(scene: Scene, step: Step, source: string): Promise<Finding[]> {
  if (step.kind === "redirect") return examineRedirect(scene, step);
  if (step.kind === "command") return examineCommand(scene, step, source);
  return [applyRules(scene, { ...step, kind: "command", words: [], variables: [] }, CONSTRUCTS[step.kind])];
}

function examineRedirect(scene: Scene, { start, end, writes, target }: Redirect): Finding[] {
  if (target.known && STREAM.test(target.text)) return [];
  const span = { start, end };
  return expandGlobs(scene, [target]).flatMap((word): Finding[] => {
    if (!writes) {
      const finding = judgeSource(scene, word, "content");
      // Bash opens a connection for these names.
      return finding
        ? [{ ...finding, span, readOnly: finding.readOnly && !/^\/dev\/(tcp|udp)\//.test(word.text) }]
        : [];
    }
    const finding = judgeTarget(scene, word);
    const suggestion = finding.level === "ordinary" ? ({ kind: "tool", tool: "write" } as const) : undefined;
    return [{ ...finding, span, actsAs: scene.host ? undefined : "write", suggestion }];
  });
}

async function examineCommand(scene: Scene, written: Command, source: string): Promise<Finding[]> {
  const command = withGuessedName(written);
  // The grammar takes whatever follows `time` for a simple command, a group or a loop too.
  if (RESERVED_WORDS.has(programOf(written))) throw new Unreadable(AMBIGUOUS);
  const launch = launchOf(command);
  if (!launch) return [applyRules(scene, command, await assessCommand(scene, command))];
  // Each level goes over the remaining words again, so a long command counts for more.
  scene.budget.launches -= 1 + command.words.length / 100;
  if (scene.budget.launches < 0) throw new Unreadable("it nests too many commands");

  const own = applyRules(scene, command, await assessLauncher(scene, command, launch));
  const inner = await examineLaunched(scene, launch, source);
  if (launch.answerable) return [own, ...inner.flatMap(onlyIfGrave)];
  return launch.own || own.level !== "free" || restricts(own) ? [own, ...inner] : inner;
}

/** A variable in the name's place may hold a whole command. */
function withGuessedName(command: Command): Command {
  const [name, ...rest] = command.words;
  if (!name || name.known) return command;
  const guessed = name.text
    .trim()
    .split(/\s+/, 100)
    .map((text) => ({ ...name, text }));
  return { ...command, words: [...guessed, ...rest] };
}

async function assessLauncher(scene: Scene, command: Command, launch: Launch): Promise<Assessment> {
  if (launch.readsScript && !scene.fetches) {
    return { level: "critical", rule: "run-input", reason: "Runs whatever text reaches its input.", hidden: true };
  }
  const [name] = command.words;
  if (launch.hidden || !name?.known || launch.scripts.some((script) => !script.known)) return hiddenCommand(scene);
  if (launch.own) return assessCommand(scene, { ...command, words: launch.own });
  if (launch.answerable)
    return assessSecretArguments(scene, command) ?? { ...ordinary(scene, command), unclear: embedsCommand(command) };
  const reason = whyNotPlain(scene, command);
  return reason ? { level: "ordinary", rule: "not-plain", reason, unusual: true } : READ_ONLY;
}

async function examineLaunched(outer: Scene, launch: Launch, source: string): Promise<Finding[]> {
  const scene: Scene = { ...outer, elevated: outer.elevated || launch.elevates, host: launch.host ?? outer.host };
  if (launch.host) scene.shell = { folders: ["/remote"] };
  if (launch.moves) scene.shell = { ...outer.shell, lost: true };

  const findings: Finding[] = [];
  for (const command of launch.commands) findings.push(...(await examineCommand(scene, command, source)));
  for (const script of launch.scripts) {
    const before = scene.shell.folders;
    const inner = await examineScript(scene, script.text);
    // A `cd` in there may or may not outlast the script.
    scene.shell.folders = [...new Set([...before, ...scene.shell.folders])];
    const readable = script.known ? inner : inner.filter(({ rule }) => rule !== "unreadable");
    findings.push(...readable.map((finding) => ({ ...finding, span: placeIn(source, script, finding.span) })));
  }
  return findings;
}

/** Where a part of a nested script stands in the outer line. If escapes have shifted it, the whole script. */
function placeIn(source: string, script: Word, span: Span | undefined): Span {
  const offset = source.slice(script.start, script.end).indexOf(script.text);
  if (!span || offset < 0) return { start: script.start, end: script.end };
  return { start: script.start + offset + span.start, end: script.start + offset + span.end };
}

function restricts({ commandRule, unclear }: Finding): boolean {
  return Boolean(unclear || (commandRule && commandRule.policy !== "allow"));
}

/** Under a launcher that answers for it, a command can only make the verdict stricter. */
function onlyIfGrave(finding: Finding): Finding[] {
  if (finding.level === "critical" || finding.level === "unreadable") return [finding];
  return restricts(finding) ? [{ ...finding, level: "free" }] : [];
}
