import { spanOf } from "../../editing/ranges.ts";
import { hasOption, isListed, parseArguments, valuesOf } from "./options.ts";
import { type Command, programOf, type Word } from "./syntax.ts";
import { BASH_LIKE, SHELL, WRAPPERS, type Wrapper } from "./tables/launchers.ts";

/** What a command has some other program or shell run. */
export interface Launch {
  /** The launcher's own words, if it does more than launch. */
  own?: Word[];
  commands: Command[];
  scripts: Word[];
  /** The launcher needs an approval of its own, which covers what it launches. */
  answerable?: boolean;
  elevates?: boolean;
  host?: string;
  /** What is launched runs in another folder. */
  moves?: boolean;
  /** What really runs may differ from `commands` and `scripts`. */
  hidden?: boolean;
  /** A shell that takes its script from a pipe or the like. */
  readsScript?: boolean;
}

const ASSIGNMENT = /^\w+=/;

export function launchOf(command: Command): Launch | undefined {
  const program = programOf(command);
  const rest = command.words.slice(1);
  if (SHELL.test(program)) return shellLaunch(command, program);
  if (program === "find") return findLaunch(command);
  if (program === "command" && /^-[vV]$/.test(rest[0]?.text ?? "")) return undefined;
  const withSubcommand = WRAPPERS.get(`${program} ${rest[0]?.text}`);
  const wrapper = withSubcommand ?? WRAPPERS.get(program);
  return wrapper && wrapperLaunch(command, wrapper, withSubcommand ? rest.slice(1) : rest);
}

function wrapperLaunch(command: Command, wrapper: Wrapper, words: Word[]): Launch | undefined {
  const program = programOf(command);
  const parsed = parseArguments(words, wrapper.valued, { stopAtOperand: program !== "su" });
  const inner = parsed.operands.slice(wrapper.skip);
  const before = words.slice(0, words.length - inner.length);
  const hidden =
    before.some((word) => !word.known || word.glob) ||
    parsed.options.some(({ name, value }) => !isKnownOption(wrapper, name, value));
  const launch: Launch = {
    commands: [],
    scripts: valuesOf(parsed, wrapper.script),
    // Without its usual variables, a program may act differently.
    answerable: wrapper.answerable || (program === "env" && parsed.options.length > 0),
    elevates: wrapper.elevates,
    host: program === "ssh" ? parsed.operands[0]?.text.replace(/^.*@/, "") : undefined,
    moves: hasOption(parsed, wrapper.folder),
    hidden,
  };
  if (launch.scripts.length > 0) return launch;
  if (inner.length === 0) return hidden ? launch : undefined;
  if (wrapper.joins) return { ...launch, scripts: [joined(program === "trap" ? inner.slice(0, 1) : inner)] };
  if (program !== "xargs") return { ...launch, commands: [innerCommand(command, inner)] };

  const [placeholder] = valuesOf(parsed, "-I");
  const filled = placeholder ? fillIn(inner, placeholder.text) : [...inner, unknownAt(command.end)];
  return { ...launch, commands: [{ ...innerCommand(command, filled), input: undefined }] };
}

function isKnownOption({ flags, valued = "" }: Wrapper, name: string, value: Word | undefined): boolean {
  // A shortened option that takes a value has not been given it by the parser.
  return valued.split(" ").includes(name) ? value !== undefined : isListed(name, flags);
}

function shellLaunch(command: Command, program: string): Launch | undefined {
  const parsed = parseArguments(command.words.slice(1), "-o -O --rcfile --init-file", { stopAtOperand: true });
  const [first] = parsed.operands;
  const isPlain =
    BASH_LIKE.test(program) &&
    parsed.options.every(({ name, value }) => isListed(name, "-c -e -u -x -s") || value?.text === "pipefail");
  const launch = { commands: [], scripts: [], answerable: !isPlain };
  if (first?.text.startsWith("+")) return { ...launch, hidden: true, scripts: parsed.operands.slice(-1) };
  if (hasOption(parsed, "-c --command")) return { ...launch, scripts: first ? [joined([first])] : [] };
  if (hasOption(parsed, "-n --version --help")) return undefined;
  if (first && !hasOption(parsed, "-s") && !isStream(first)) return undefined;
  if (first && !first.known) return { ...launch, hidden: true };
  return command.input ? { ...launch, scripts: [command.input] } : { ...launch, hidden: true, readsScript: true };
}

/** Whether a script's name stands for standard input, a pipe, or something unknown. */
export function isStream({ text, known }: Word): boolean {
  return !known || /^(-$|\/dev\/|\/proc\/)/.test(text);
}

function findLaunch(command: Command): Launch | undefined {
  const own: Word[] = [];
  const clauses: Word[][] = [];
  let clause: Word[] | undefined;
  for (const word of command.words) {
    const ends = word.text === ";" || (word.text === "+" && clause?.at(-1)?.text === "{}");
    if (clause && ends) clause = undefined;
    else if (clause) clause.push(word);
    else if (/^-(exec|ok)(dir)?$/.test(word.text)) {
      clause = [];
      clauses.push(clause);
    } else own.push(word);
  }
  if (clauses.length === 0) return undefined;
  const remover = clauses.find((words) => programOf({ words }) === "rm")?.[0];
  const markFound = (word: Word) => (remover && word.text === "{}" ? { ...word, found: true } : word);
  return {
    own: remover ? [...own, { ...remover, text: "-delete" }] : own,
    commands: clauses.map((words) => innerCommand(command, fillIn(words, "{}").map(markFound))),
    scripts: [],
    moves: command.words.some(({ text }) => /^-(exec|ok)dir$/.test(text)),
  };
}

function innerCommand(outer: Command, words: Word[]): Command {
  const nameIndex = words.findIndex(({ text }) => !ASSIGNMENT.test(text));
  const count = nameIndex < 0 ? words.length : nameIndex;
  return { ...outer, ...spanOf(words), variables: words.slice(0, count), words: words.slice(count), leads: false };
}

function fillIn(words: Word[], placeholder: string): Word[] {
  return words.map((word) => (word.text.includes(placeholder) ? { ...word, known: false } : word));
}

function unknownAt(position: number): Word {
  return { start: position, end: position, text: "…", known: false };
}

function joined(words: Word[]): Word {
  const text = words.map((word) => word.text).join(" ");
  return { ...spanOf(words), text, known: words.every((word) => word.known && !word.glob) };
}
