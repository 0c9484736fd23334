import { parseLine } from "../approval/shell/parse.ts";
import { type Command, programOf, type Word } from "../approval/shell/syntax.ts";
import type { Evidence } from "../protocol/methods/changes.ts";

/** What the text of a command line says about its work. */
export interface Reading {
  /** The paths that it says it writes. */
  targets: string[];
  /** It can write nothing else. */
  closed: boolean;
  /** Set when its exit code is that of a test, lint or build. With `last`, nothing runs after that. */
  check?: { kind: Evidence["kind"]; last: boolean };
  /** It does something beyond this machine's files. */
  reachesOut: boolean;
}

const WRITES_OPERANDS = /^(rm|rmdir|mv|cp|ln|touch|mkdir|tee|chmod|truncate|unlink|install)$/;
const WRITES_NOTHING = /^(echo|printf|sleep|cat|true|false|test|\[|:|cd|pwd|ls|wait|exit|grep|head|tail|wc|seq|date)$/;
const REWRITING_FLAG = /^(-\w*i(\.\w+)?|--in-place.*|-w|--write|--fix)$/;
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
const RUNS_NO_CHECK =
  / (--help|-h|--version|--list|--listTests|--collect-only|--dry-run|--if-present|--exit-zero|--init)( |$)/;

export async function readCommand(line: string): Promise<Reading> {
  const { steps, problem } = await parseLine(line);
  const commands = steps.filter((step) => step.kind === "command");
  const redirected = steps.flatMap((step) => (step.kind === "redirect" && step.writes ? step.target : []));
  const targets = [...redirected, ...commands.filter(writesOperands).flatMap(({ words }) => words.slice(1))];
  const isPlain = (command: Command) =>
    WRITES_OPERANDS.test(programOf(command)) || WRITES_NOTHING.test(programOf(command));
  return {
    targets: targets.filter(isLiteral).map(({ text }) => text),
    closed: !problem && commands.every(isPlain) && targets.every(isLiteral),
    check: problem ? undefined : checkIn(line, commands),
    reachesOut: commands.some((command) => REACHES_OUT.test(spelling(command))),
  };
}

function writesOperands(command: Command): boolean {
  return WRITES_OPERANDS.test(programOf(command)) || command.words.some(({ text }) => REWRITING_FLAG.test(text));
}

function isLiteral({ known, glob, text }: Word): boolean {
  return known && !glob && !/(^|\/)\.\.?\/?$/.test(text);
}

/** Without the launchers in front, and with the program's bare name. */
function spelling(command: Command): string {
  let text = [programOf(command), ...command.words.slice(1, 24).map((word) => word.text)].join(" ");
  while (LAUNCHER.test(text)) text = text.replace(LAUNCHER, "");
  return text;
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
    const text = spelling(command);
    const kind = RUNS_NO_CHECK.test(text) ? undefined : CHECKS.find(([, pattern]) => pattern.test(text))?.[0];
    const isReached = /^(&&|;)?$/.test(bare(commands[index - 1]?.end ?? 0, command.start));
    const mayLeaveEarly = commands.slice(0, index).some((each) => /^(exit|return|exec|trap)$/.test(programOf(each)));
    if (kind) return isReached && !mayLeaveEarly ? { kind, last: index === commands.length - 1 } : undefined;
  }
  return undefined;
}

/** For code, and for calls that have no text to read. Any quoted word may be a file that it writes. */
export function readCode(code: string): Reading {
  const targets = [...code.matchAll(/["']([\p{L}\p{N}_./-]{1,200}\.\w{1,8})["']/gu)].flatMap(([, path]) => path ?? []);
  return {
    targets: /write|["'][wa]b?["']|unlink|remove|rename/.test(code) ? targets : [],
    closed: false,
    reachesOut: false,
  };
}
