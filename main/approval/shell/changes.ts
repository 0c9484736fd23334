import { homedir } from "node:os";
import { isAbsolute, posix } from "node:path";
import { isInside } from "../../system/real-path.ts";
import type { Finding } from "../finding.ts";
import { criticalPlaceByName, isFolder, judgeWrite } from "../paths.ts";
import { splitGit } from "./git.ts";
import { hasOption, parseArguments, valuesOf } from "./options.ts";
import { findRoots } from "./reading.ts";
import type { Assessment } from "./rules.ts";
import { expandGlobs, isCertain, pathsOf, type Scene, spelledPathsOf } from "./scene.ts";
import { type Command, programOf, type Word } from "./syntax.ts";
import { CRITICAL_USES, WRITERS } from "./tables/critical.ts";
import { matchesGlob } from "./wildcards.ts";

interface Changes {
  targets: Word[];
  /** The targets that it takes in with all that they hold. */
  swept: Word[];
}

/** Writing here changes no file. */
export const STREAM = /^\/dev\/(null|stdout|stderr)$/;

const ALL_IN_FOLDER = /(^|\/)\.?\*+\/?$/;

const critical = (rule: string, reason: string): Assessment => ({ level: "critical", rule, reason });

/** Judges what a command changes. Nothing, if it is not known to be critical or to reach beyond the project. */
export function assessChanges(scene: Scene, command: Command): Assessment | undefined {
  const program = programOf(command);
  const use = criticalUse(command);
  if (use) return use;
  if (program === "rm" && scene.elevated) return critical("elevated-rm", "Deletes files with another user's rights.");

  const { targets, swept } = changesOf(scene, command);
  const wide = swept.find((word) => reachesFar(scene, word, program));
  if (wide) {
    const what = wide.known ? wide.text : "paths that are only decided while it runs";
    return critical(
      "sweeping",
      `${/^ch/.test(program) ? "Changes the rights to" : "Can delete"} everything in ${what}.`,
    );
  }

  const judged = expandGlobs(scene, targets)
    .filter(({ text }) => !STREAM.test(text))
    .map((word) => ({ word, finding: judgeTarget(scene, word) }));
  const worst = judged.find(({ finding }) => finding.level === "critical");
  if (worst) return worst.finding;
  const guarded = scene.host ? [] : judged.filter(({ finding }) => finding.level === "guarded");
  const written = guarded.map(
    ({ word }) => command.words.find(({ start, glob }) => glob && start === word.start) ?? word,
  );
  return guarded[0] && { ...guarded[0].finding, guarded: written };
}

/** The gravest finding on all the files that a word may name. */
export function judgeTarget(scene: Scene, word: Word): Finding {
  const spelled = scene.host
    ? scene.shell.folders.map((folder) => posix.resolve(folder, word.text))
    : spelledPathsOf(scene, word);
  const place = spelled.map(criticalPlaceByName).find(Boolean);
  if (place) return critical("write-critical", `Changes ${word.text}, which is ${place}.`);

  const findings = pathsOf(scene, word).map((path) => judgeWrite(scene.policy, path));
  const grave = findings.find(({ level }) => level === "critical") ?? findings.find(({ level }) => level === "guarded");
  const known = isCertain(scene, word) ? findings[0] : undefined;
  const reason = scene.host
    ? `Changes ${word.text} on ${scene.host}.`
    : "Changes a file that Belay cannot tell in advance.";
  return grave ?? known ?? { level: "guarded", rule: "write-unknown", reason };
}

function criticalUse(command: Command): Assessment | undefined {
  let program = programOf(command);
  let words = command.words.slice(1);
  if (program === "git") {
    const [subcommand, ...rest] = splitGit(words).operands;
    program = `git ${subcommand?.text}`;
    words = rest;
  }
  const candidates = CRITICAL_USES.filter((use) => use.program.test(program));
  if (candidates.length === 0) return undefined;
  const parsed = parseArguments(words);
  const text = words.map((word) => word.text).join(" ");
  const use = candidates.find(
    (each) =>
      (!each.options || hasOption(parsed, each.options)) &&
      (each.arguments?.test(text) ?? true) &&
      !hasOption(parsed, each.except),
  );
  return use && critical(use.rule, use.reason);
}

function changesOf(scene: Scene, command: Command): Changes {
  const words = command.words.slice(1);
  // A program whose name is unknown may well be rm.
  const program = command.words[0]?.known && !command.words[0].glob ? programOf(command) : "rm";
  if (program === "dd") {
    const outputs = words.filter(({ text }) => text.startsWith("of="));
    return { targets: outputs.map((word) => ({ ...word, text: word.text.slice(3) })), swept: [] };
  }
  if (program === "find") return findChanges(scene, words);

  const writer = WRITERS.get(program);
  const parsed = parseArguments(words, `${writer?.valued} ${writer?.targetOptions}`);
  if (!writer || (writer.when && !hasOption(parsed, writer.when))) return { targets: [], swept: [] };
  const { operands } = parsed;
  const named = valuesOf(parsed, writer.targetOptions);
  const destination = named[0] ?? operands.at(-1);
  const chosen = { operands, destination: destination ? [destination] : [], none: [] }[writer.targets];
  // Without `-e`, the first operand of sed is its script.
  const files = program === "sed" && !hasOption(parsed, writer.valued) ? chosen.slice(1) : chosen;
  const copies = writer.copies && destination ? copiesIn(scene, destination, operands) : [];

  const isForced = hasOption(parsed, "-f --force");
  const isSweeping = ({ text, known, glob }: Word) =>
    (glob && ALL_IN_FOLDER.test(text)) || (isForced && (known || /^[/~]/.test(text)));
  const removed = program === "rm" ? files.filter(isSweeping) : [];
  const moved =
    program === "mv" ? operands.filter((word) => word !== destination && holdsHomeOrProject(scene, word)) : [];
  const swept = hasOption(parsed, writer.sweepsWith) ? files : [...removed, ...moved];
  return { targets: [...files, ...named, ...copies], swept: swept.filter(({ found }) => program !== "rm" || !found) };
}

function findChanges({ deletesInput }: Scene, words: Word[]): Changes {
  const written = words.filter((_, index) => /^-f(ls|print[0f]?)$/.test(words[index - 1]?.text ?? ""));
  if (!deletesInput && !words.some(({ text }) => text === "-delete")) return { targets: written, swept: [] };
  const roots = findRoots(words);
  const starts = roots.length > 0 ? roots : [{ start: 0, end: 0, text: ".", known: true }];
  // A search of the project by name deletes some of it, not all.
  const swept = picksByName(words) ? starts.filter(({ text }) => !/^\.\/?$/.test(text)) : starts;
  return { targets: [...written, ...roots], swept };
}

/** Whether each alternative of a `find` expression asks for a name that neither the project nor `.git` has. */
function picksByName(words: Word[]): boolean {
  const isNarrow = (pattern?: Word) =>
    pattern?.known && ![".", ".git", "./.git"].some((name) => matchesGlob(pattern.text, name));
  const marks = words.map(({ text }, index) => {
    if (/^(-o|-or|,)$/.test(text)) return "|";
    const picks = text === "-empty" || (/^-i?(name|path|regex)$/.test(text) && isNarrow(words[index + 1]));
    return picks && !/^(!|-not)$/.test(words[index - 1]?.text ?? "") ? "picks" : "";
  });
  return marks.join("").split("|").every(Boolean);
}

function copiesIn(scene: Scene, destination: Word, operands: Word[]): Word[] {
  if (!scene.host && !pathsOf(scene, destination).some(isFolder)) return [];
  const sources = expandGlobs(
    scene,
    operands.filter((word) => word !== destination),
  );
  return sources.map(({ text }) => ({ ...destination, text: `${destination.text}/${posix.basename(text)}` }));
}

function holdsHomeOrProject(scene: Scene, word: Word): boolean {
  return pathsOf(scene, word).some((path) => isInside(path, scene.policy.project) || isInside(path, homedir()));
}

/** Whether a sweep goes beyond one part of the project. An absolute path always counts, as one slip widens it. */
function reachesFar(scene: Scene, word: Word, program: string): boolean {
  const { text } = word;
  if (!word.known || scene.shell.lost || isAbsolute(text) || text.startsWith("~")) return true;
  // `folder/*` is as much as the folder.
  const whole = { ...word, text: word.glob ? text.replace(ALL_IN_FOLDER, "$1.") : text };
  if (scene.host) return /^(\.\/?$|\.\.)/.test(posix.normalize(whole.text));
  const { project } = scene.policy;
  const isFar = (path: string) => !isInside(project, path) || (path === project && !/^ch/.test(program));
  return expandGlobs(scene, [whole, word]).some((each) => !each.known || pathsOf(scene, each).some(isFar));
}
