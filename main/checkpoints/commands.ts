import { isFolder } from "../approval/paths.ts";
import { parseLine } from "../approval/shell/parse.ts";
import { type Command, programOf, type Step } from "../approval/shell/syntax.ts";
import type { Evidence } from "../protocol/methods/changes.ts";
import { displayPath, isInside } from "../system/real-path.ts";
import type { Call } from "./attribution.ts";
import { rewrites, targetsInCode, targetsOf } from "./targets.ts";

/** What the text of a command line says about its work. */
export interface Reading extends Pick<Call, "targets" | "besides"> {
  /** Set when it runs a test, lint or build. With `last`, nothing runs after that. With `piped`, its exit code is lost. */
  check?: { kind: Evidence["kind"]; last: boolean; piped?: boolean };
  /** It does something beyond the project's files. */
  reachesOut: boolean;
  /** The folders whose repositories it may destroy. */
  endangers: string[];
}

const REMOVES_GIT =
  /\b(rm|mv|rmtree|rmSync|rm_rf)\b[^;&|\n]*[\s/"']\.git(\/objects|\/?(?![\w./-]))|\bfind \S+ (-mindepth \d )?-delete/;
const DEVICE = /^\/(dev\/(?!shm\/)|proc\/)/;
const UPDATES_FILES = / (-u|--(update|snapshot-update)\S*)( |$)|[ :]fix( |$)/;
const REACHES_OUT =
  /^(git( -\S+( \S+)?)* push|(npm|pnpm|yarn|cargo) publish|docker push|gh (pr|release|issue) (create|merge|close)|(terraform|kubectl) (apply|destroy|delete)|ssh|scp)( |$)/;

const LAUNCHER =
  /^((npx|bunx|pnpx|time|xvfb-run)( -\S+)*|(uv|poetry|pipenv|pdm) run|(bundle|npm|pnpm) exec|python[\d.]* -m|timeout \S+|env( \w+=\S*)*) /;
const RUNNER = String.raw`(npm|pnpm|yarn|bun|deno|make|just|rake|cargo|go|dotnet|mvnw?|gradlew?|swift|mix|zig|bazel|cmake)( -\S+)*( run| task)? (--)?`;
const CHECKS: [Evidence["kind"], RegExp][] = [
  [
    "test",
    new RegExp(
      `^(${RUNNER}(tests?|t|spec|nextest|verify)|node( -\\S+)* --test|playwright test|vitest|jest|mocha|pytest|unittest|tox|rspec|phpunit|ctest)([ :]|$)`,
    ),
  ],
  [
    "lint",
    new RegExp(
      `^(${RUNNER}(lint|check|type-?check|clippy|vet)|(biome|ruff) (check|lint|ci)|eslint|mypy|pyright|flake8|pylint|rubocop|shellcheck|golangci-lint|tsc.* --noEmit)([ :]|$)`,
    ),
  ],
  ["build", new RegExp(`^((${RUNNER}(build|compile|all)|vite build|tsc|ninja)([ :]|$)|make( -\\S+)*$)`)],
];
const FILTER = /^(tail|head|grep|rg|tee|cat)$/;
const RUNS_NO_CHECK =
  / (--help|-h|--version|--list|--listTests|--collect-only|--dry-run|--if-present|--exit-zero|--init)( |$)/;

export async function readCommand(line: string, project: string, cwd: string): Promise<Reading> {
  const { steps, problem } = await parseLine(line);
  const commands = steps.filter((step) => step.kind === "command");
  const { paths, vague } = targetsOf(steps, cwd);
  const written = paths.filter((path) => !DEVICE.test(path));
  // After a subshell's `cd`, the paths are not to be relied on.
  const isUnclear = problem || /\(\s*cd /.test(line) || !vague.every(onlyChecks);
  return {
    targets: written.map((path) => displayPath(project, path)),
    besides: isUnclear ? "anything" : vague.length > 0 ? "newFiles" : "nothing",
    check: problem ? undefined : checkBeforeFilters(line, commands),
    reachesOut:
      written.some((path) => !isInside(project, path)) ||
      commands.some((command) => REACHES_OUT.test(spelling(command))),
    endangers: REMOVES_GIT.test(line)
      ? [project]
      : written.map((path) => path.replace(/\/\.git$/, "")).filter(isFolder),
  };
}

/** For code, and for calls that have no text to read. */
export function readCode(code: string, project: string): Reading {
  const targets = targetsInCode(code, project).map((path) => displayPath(project, path));
  return { targets, besides: "anything", reachesOut: false, endangers: REMOVES_GIT.test(code) ? [project] : [] };
}

/** A test or a linter leaves the files that it checks as they are. */
function onlyChecks(step: Step): boolean {
  if (step.kind !== "command" || rewrites(step) || UPDATES_FILES.test(spelling(step))) return false;
  return (kindOf(step) ?? "build") !== "build";
}

function kindOf(command: Command): Evidence["kind"] | undefined {
  const text = spelling(command);
  return RUNS_NO_CHECK.test(text) ? undefined : CHECKS.find(([, pattern]) => pattern.test(text))?.[0];
}

/** Without the launchers in front, and with the program's bare name. */
function spelling(command: Command): string {
  let text = [programOf(command), ...command.words.slice(1, 24).map((word) => word.text)].join(" ");
  while (LAUNCHER.test(text)) text = text.replace(LAUNCHER, "");
  return text;
}

/** Models pipe most test runs into `tail`. Such a run still tells that the tests were tried on these files. */
function checkBeforeFilters(line: string, commands: Command[]): Reading["check"] {
  const last = commands.at(-1);
  const pipe = last && FILTER.test(programOf(last)) && /(?<!\|)\|&?\s*$/.exec(line.slice(0, last.start));
  if (!pipe) return checkIn(line, commands);
  const check = checkBeforeFilters(line.slice(0, pipe.index), commands.slice(0, -1));
  return check && { ...check, piped: true };
}

/** Only a check that must have run and passed for the line to end with 0: one in its last chain of `&&`. */
function checkIn(line: string, commands: Command[]): Reading["check"] {
  const bare = (from: number, to?: number) =>
    line
      .slice(from, to)
      .replace(/(\d|&)?>>?(&\d|\s*[\w./-]+)|\\\n/g, "")
      .trim();
  let end: number | undefined;
  for (const [index, command] of [...commands.entries()].reverse()) {
    if (!(end === undefined ? /^;?$/ : /^&&$/).test(bare(command.end, end))) return undefined;
    end = command.start;
    const kind = kindOf(command);
    const isReached = /^(&&|;)?$/.test(bare(commands[index - 1]?.end ?? 0, command.start));
    const mayLeaveEarly = commands.slice(0, index).some((each) => /^(exit|return|exec|trap)$/.test(programOf(each)));
    if (kind) return isReached && !mayLeaveEarly ? { kind, last: index === commands.length - 1 } : undefined;
  }
  return undefined;
}
