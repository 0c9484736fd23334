import { isStream } from "./launch.ts";
import { hasOption, parseArguments } from "./options.ts";
import type { Assessment } from "./rules.ts";
import type { Scene } from "./scene.ts";
import { type Command, programOf } from "./syntax.ts";
import { EMBEDDED_COMMAND, INTERPRETERS } from "./tables/launchers.ts";
import { HIDERS, NAME_TAKERS } from "./tables/names.ts";

/** Patterns are tried on this much of a command, so that they stay quick. */
const MAX_SCANNED = 2000;

const RUNS_FETCHED: Assessment = {
  level: "critical",
  rule: "run-download",
  reason: "Runs downloaded or decoded text that nobody has seen.",
  hidden: true,
};

/** For a command that runs something which cannot be told from the line. */
export function hiddenCommand(scene: Scene): Assessment {
  const reason = "What this runs is only decided while it runs.";
  return scene.fetches ? RUNS_FETCHED : { level: "ordinary", rule: "hidden-command", reason, hidden: true };
}

/** Finds commands that carry code: in an unknown name, an interpreter's argument, or its input. */
export function assessCode(scene: Scene, command: Command): Assessment | undefined {
  const program = programOf(command);
  const [name, ...rest] = command.words;
  if (!name?.known || name.glob || HIDERS.has(program)) return hiddenCommand(scene);
  if (/^(source|\.)$/.test(program) && rest.slice(0, 1).some(isStream)) return hiddenCommand(scene);
  if (NAME_TAKERS.has(program) && hasLiveSubscript(command)) return hiddenCommand(scene);

  const inline: Assessment = {
    level: "ordinary",
    rule: "inline-code",
    reason: `Runs code through ${program}.`,
    unclear: true,
  };
  const codeOptions = INTERPRETERS.find(([pattern]) => pattern.test(program))?.[1];
  if (!codeOptions) return embedsCommand(command) ? inline : undefined;

  const parsed = parseArguments(rest, `${codeOptions} -m`, { stopAtOperand: true });
  if (hasOption(parsed, codeOptions)) return scene.fetches && rest.some((word) => !word.known) ? RUNS_FETCHED : inline;
  const [script] = parsed.operands;
  if (hasOption(parsed, "-m -v -V -h --version --help --test") || (script && !isStream(script))) return undefined;
  return scene.fetches && !command.input?.known ? RUNS_FETCHED : inline;
}

function hasLiveSubscript(command: Command): boolean {
  const texts = command.words.slice(1).map(({ text }) => text);
  if (programOf(command) === "printf" && !texts[0]?.startsWith("-v")) return false;
  return texts.some((text) => /^(-v)?\w+\[(?!\d+\])/.test(text));
}

export function embedsCommand(command: Command): boolean {
  const text = [programOf(command), ...command.words.slice(1).map((word) => word.text)].join(" ");
  return EMBEDDED_COMMAND.some((pattern) => pattern.test(text.slice(0, MAX_SCANNED)));
}
