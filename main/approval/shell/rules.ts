import type { Grant } from "../../protocol/approvals.ts";
import type { CommandRule } from "../../protocol/settings/approvals.ts";
import type { Finding } from "../finding.ts";
import { splitGit } from "./git.ts";
import type { Scene } from "./scene.ts";
import { type Command, programOf, type Word } from "./syntax.ts";
import { EXACT_ONLY, HARMLESS_VARIABLE, OPEN_ENDED, SYSTEM_FOLDER, THREE_WORD_PREFIX } from "./tables/names.ts";
import { matchesWildcard } from "./wildcards.ts";

/** A finding on one command, before the user's command rules are matched. */
export interface Assessment extends Pick<Finding, "level" | "rule" | "reason" | "readOnly" | "unclear"> {
  /** No allow rule matches it. */
  hidden?: boolean;
  /** Arguments that lead to secrets or out of the project. An allow rule counts only if it names each of them. */
  guarded?: Word[];
  /** It differs from the program's harmless uses, so no wider rule is suggested. */
  unusual?: boolean;
}

/** Stands for a word whose value is unknown. Only a `*` can match it, as no line or rule holds this character. */
const UNKNOWN = "\0";
const MAX_SUGGESTION_LENGTH = 200;

export function riskyVariables({ variables }: Command): Word[] {
  return variables.filter(({ text }) => !HARMLESS_VARIABLE.test(text));
}

/** The name by which a system program is known. `./git` is not git. */
export function plainName({ words }: Command): string {
  return words[0]?.text.replace(SYSTEM_FOLDER, "") ?? "";
}

export function applyRules(scene: Scene, command: Command, assessment: Assessment): Finding {
  const { hidden, guarded, unusual, ...finding } = assessment;
  const { commands, grants } = scene.policy;
  const restricting = (policy: CommandRule["policy"]) =>
    commands.filter((rule) => rule.policy === policy && (!rule.host || rule.host === scene.host));
  const covers = (rule: { match: string; host?: string }) =>
    rule.host === scene.host && allows(rule.match, command, assessment);

  const commandRule =
    restricting("deny").find(({ match }) => restricts(match, command)) ??
    restricting("prompt").find(({ match }) => hidden || restricts(match, command) || mayRestrict(match, command)) ??
    commands.find((rule) => rule.policy === "allow" && covers(rule));
  const suggestion: Grant = {
    kind: "command",
    match: suggestMatch(command, assessment),
    ...(scene.host && { host: scene.host }),
  };
  return {
    ...finding,
    span: { start: command.start, end: command.end },
    unclear: finding.unclear || hidden || restricting("deny").some(({ match }) => mayRestrict(match, command)),
    commandRule,
    granted: grants.some((grant) => grant.kind === "command" && covers(grant)),
    suggestion: covers(suggestion) ? suggestion : undefined,
  };
}

/** A final ` *` also matches no arguments at all. */
function matches(pattern: string, text: string): boolean {
  const tidy = pattern.trim();
  return matchesWildcard(tidy, text) || (tidy.endsWith(" *") && matchesWildcard(tidy.slice(0, -2), text));
}

/** Allowing is narrow: the command must match as it stands, with the variables that it sets. */
function allows(pattern: string, command: Command, { hidden, guarded = [] }: Assessment): boolean {
  if (hidden || pattern === "") return false;
  const ruleWords = pattern.split(" ");
  const isNamed = (word: Word) =>
    word.known &&
    ruleWords.some(
      (ruleWord) =>
        ruleWord === spell(word) ||
        (!ruleWord.startsWith("*") && !word.text.includes("..") && matchesWildcard(ruleWord, word.text)),
    );
  const climbs = plainName(command).includes("..") && !pattern.includes(plainName(command));
  const asWritten = pattern.replace(/"([^"']*)"|'([^']*)'/g, (_, double, single) => quote(double ?? single));
  return !climbs && guarded.every(isNamed) && matches(asWritten, spelling(command).join(" "));
}

function spelling(command: Command): string[] {
  const [name, ...rest] = command.words;
  const words = name ? [{ ...name, text: plainName(command) }, ...rest] : [];
  return [...riskyVariables(command), ...words].map(spell);
}

function spell({ text, known }: Word): string {
  return known ? quote(text) : UNKNOWN;
}

function quote(text: string): string {
  return /^[^\s']+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}

/** Denying is wide: the program's folder and letter case, variables, quotes and git's own options do not matter. */
function restricts(pattern: string, command: Command): boolean {
  const bare = pattern.replace(/['"]/g, "");
  const asWritten = [...command.variables, ...command.words];
  return [asWritten, ...variants(command)].some((words) => {
    const text = words.map((word) => word.text).join(" ");
    return matches(bare, text) || matches(pattern, text);
  });
}

/** Whether words that are not known yet could make the pattern match. */
function mayRestrict(pattern: string, command: Command): boolean {
  const [fixed = ""] = pattern.trim().split("*");
  return variants(command).some((words) => {
    const firstUnknown = words.findIndex((word) => !word.known || word.glob);
    if (firstUnknown < 0) return false;
    const start = words
      .slice(0, firstUnknown)
      .map((word) => `${word.text} `)
      .join("");
    return fixed.startsWith(start) || (start.startsWith(fixed) && pattern.includes("*")) || start.trim() === fixed;
  });
}

function variants(command: Command): Word[][] {
  const [name, ...rest] = command.words;
  if (!name) return [];
  const program = { ...name, text: programOf(command) };
  const afterOptions = program.text === "git" ? [[program, ...splitGit(rest).operands]] : [];
  return [command.words, [program, ...rest], ...afterOptions];
}

/** The program with its subcommand and any further arguments, or, where that would allow too much, just this command. */
function suggestMatch(command: Command, { guarded = [], unusual, unclear }: Assessment): string {
  const words = spelling(command);
  const skipped = riskyVariables(command).length;
  const isExact = guarded.length > 0 || unusual || unclear || EXACT_ONLY.has(programOf(command));
  const length = isExact ? undefined : prefixLength(programOf(command), words.slice(skipped + 1));
  const fixed = words.slice(0, length && skipped + length).join(" ");
  if (fixed.length > MAX_SUGGESTION_LENGTH || /[*\p{C}]/u.test(fixed)) return "";
  return length ? `${fixed} *` : fixed;
}

function prefixLength(program: string, [second = "", third = ""]: string[]): number | undefined {
  const isSubcommand = (word: string) => /^[a-z][\w:.-]*$/.test(word);
  if (OPEN_ENDED.has(program)) return 1;
  if (!THREE_WORD_PREFIX.test(`${program} ${second}`)) return isSubcommand(second) ? 2 : undefined;
  return isSubcommand(third) && !EXACT_ONLY.has(third) && !/^(python|node$)/.test(third) ? 3 : undefined;
}
