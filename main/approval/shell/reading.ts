import { existsSync } from "node:fs";
import { isInside } from "../../system/real-path.ts";
import type { Finding } from "../finding.ts";
import { judgeRead } from "../paths.ts";
import { isSecretPath } from "../secrets.ts";
import { splitGit } from "./git.ts";
import { findGitHelper } from "./git-helpers.ts";
import { findTrackedSecret } from "./git-secrets.ts";
import { type Arguments, hasOption, isListed, parseArguments, valuesOf } from "./options.ts";
import type { Assessment } from "./rules.ts";
import { expandGlobs, isCertain, pathsOf, type Scene } from "./scene.ts";
import { judgeSearch, unnamedSecret } from "./search.ts";
import type { Command, Word } from "./syntax.ts";
import { FIND_UNSAFE, NEEDS_OPTION, READERS, type Reader } from "./tables/readers.ts";

export const READ_ONLY: Assessment = {
  level: "free",
  rule: "read-only-command",
  reason: "Only reads, inside the project.",
  readOnly: true,
};

const UNKNOWN_READ: Finding = {
  level: "guarded",
  rule: "read-unknown",
  reason: "Reads a file that Belay cannot tell in advance.",
};

/** Judges a program that is known to have read-only uses. Nothing for any other. */
export async function assessReading(scene: Scene, name: string, command: Command): Promise<Assessment | undefined> {
  const words = command.words.slice(1);
  const here: Word = { start: command.start, end: command.start, text: ".", known: true };
  if (name === "git") return assessGit(scene, words, here);
  if (name === "find") return assessFind(scene, words, here);
  const reader = READERS.get(name);
  // `python -m` runs a module just as `python FILE` runs a file.
  if (!reader || (NEEDS_OPTION.test(name) && !/^-(?!m$)/.test(words[0]?.text ?? ""))) return undefined;
  return assessReader(scene, name, reader, words, here);
}

/** The gravest finding on all the files that a word may name, unless reading them is free. */
export function judgeSource(scene: Scene, word: Word, shows: Reader["shows"]): Finding | undefined {
  if (word.known && word.text === "/dev/null") return undefined;
  const { policy } = scene;
  const paths = pathsOf(scene, word);
  const grave = paths
    .filter((path) => shows === "content" || !isInside(policy.project, path))
    .map((path) => judgeRead(policy, path))
    .find(({ level }) => level !== "free");
  if (!isCertain(scene, word)) return UNKNOWN_READ;
  return grave ?? (paths.length > 0 ? undefined : UNKNOWN_READ);
}

/** For any other program: an argument that names an existing secret. */
export function assessSecretArguments(scene: Scene, { words }: Command): Assessment | undefined {
  const { policy } = scene;
  for (const word of words.slice(1)) {
    const text = word.text.replace(/^[^=]*=|^@/, "").replace(/^@/, "");
    if (!isSecretPath(`/${text}`, policy.home) && !text.includes("/")) continue;
    const secret = pathsOf(scene, { ...word, text }).find(
      (path) => isSecretPath(path, policy.home) && existsSync(path),
    );
    if (secret) return { ...judgeRead(policy, secret), readOnly: false, guarded: [word] };
  }
  return undefined;
}

/** The folders in which `find` starts. */
export function findRoots(words: Word[]): Word[] {
  const afterOptions = words.filter(({ text }) => !/^-([HLPEXdsx-]|O\d)$/.test(text));
  const expression = afterOptions.findIndex(({ text }) => /^(-.|[(!]$)/.test(text));
  return afterOptions.slice(0, expression < 0 ? undefined : expression);
}

async function assessReader(
  scene: Scene,
  name: string,
  reader: Reader,
  written: Word[],
  here: Word,
): Promise<Assessment> {
  // First, since a file named `-o` turns into an option.
  const words = expandGlobs(scene, written);
  const parsed = parseArguments(words, reader.valued);
  const takesScript = reader.script && !hasOption(parsed, reader.scriptOptions);
  const script = takesScript ? parsed.operands[0] : undefined;
  const operands = parsed.operands.filter((word) => word !== script);

  const isPlain =
    words.every((word) => word.known && !isUnsafe(reader, word)) &&
    (!script || (reader.script?.test(script.text) && !script.glob)) &&
    (reader.operands?.test(parsed.operands.map(({ text }) => text || "''").join(" ")) ?? true);
  const files = reader.shows === "nothing" ? [] : [here, ...operands, ...otherFiles(name, reader, parsed, words)];
  const beyond = judgeFiles(scene, files, reader.shows, written);
  if (!isPlain) {
    const reason = words.every((word) => word.known)
      ? `Runs ${name} in a way that may do more than read.`
      : `Runs ${name} with arguments that are only decided while it runs.`;
    return { level: "ordinary", rule: "command", reason, unusual: true, guarded: beyond?.guarded };
  }
  const searched = beyond ?? (reader.search && (await judgeSearch(scene, reader.search, parsed, operands, here)));
  return searched ?? READ_ONLY;
}

/** Each word by itself, so that a mistake about which options take a value cannot hide one. */
function isUnsafe({ only, unsafe, valued }: Reader, word: Word): boolean {
  const { options } = parseArguments([word], valued);
  return options.some(({ name }) => isListed(name, unsafe) || (only !== undefined && !only.split(" ").includes(name)));
}

/** Words that may name a file though they are no operand. */
function otherFiles(name: string, reader: Reader, { options }: Arguments, words: Word[]): Word[] {
  const values = options.flatMap((option) =>
    option.value && !isListed(option.name, reader.valued) ? option.value : [],
  );
  const matches = words.filter((word) => word.glob);
  if (!name.startsWith("git ")) return [...values, ...matches];
  // As in `HEAD:.env`, `-L1,9:.env` and `:(top).env`.
  const inRevisions = words.filter(({ text }) => text.includes(":") && !text.startsWith("--"));
  return [...matches, ...inRevisions.map((word) => ({ ...word, text: word.text.replace(/^.*:(\(.*\)|\/)?/s, "") }))];
}

function judgeFiles(scene: Scene, files: Word[], shows: Reader["shows"], written: Word[]): Assessment | undefined {
  const judged = files.flatMap((word) => {
    const finding = judgeSource(scene, word, shows);
    return finding ? { finding, word: (word.known && written.find(({ start }) => start === word.start)) || word } : [];
  });
  const [first] = judged;
  // The folder itself has no word that a rule could name: the `cd` that leads there answers for it.
  const guarded = judged.map(({ word }) => word).filter((word) => word.text !== "." || word.start !== word.end);
  return first && { ...first.finding, guarded: scene.host ? [] : guarded };
}

function assessFind(scene: Scene, written: Word[], here: Word): Assessment {
  const words = expandGlobs(scene, written);
  const beyond = judgeFiles(scene, [here, ...findRoots(words)], "names", written);
  if (words.every(({ text, known }) => known && !FIND_UNSAFE.test(text))) return beyond ?? READ_ONLY;
  const reason = "Runs find in a way that may do more than list files.";
  return { level: "ordinary", rule: "command", reason, unusual: true, guarded: beyond?.guarded };
}

async function assessGit(outer: Scene, words: Word[], here: Word): Promise<Assessment | undefined> {
  if (words.length === 1 && words[0]?.text === "--version" && words[0].known) return READ_ONLY;
  const parsed = splitGit(words);
  const [subcommand, ...rest] = parsed.operands;
  const name = `git ${subcommand?.text}`;
  const reader = READERS.get(name);
  const isPlain = parsed.options.every((option) => /^(-C|-P|--no-pager|--no-optional-locks)$/.test(option.name));
  const folders = valuesOf(parsed, "-C");
  if (!reader || !subcommand?.known || !isPlain || folders.length > 1 || folders[0]?.glob) return undefined;

  const [folder = here] = folders;
  const outside = judgeFiles(outer, [folder], "names", words);
  const scene = { ...outer, shell: { ...outer.shell, folders: pathsOf(outer, folder) } };
  const inside = await assessReader(scene, name, reader, rest, here);
  const assessment =
    outside && inside.readOnly
      ? { ...outside, guarded: [...(outside.guarded ?? []), ...(inside.guarded ?? [])] }
      : inside;
  if (!assessment.readOnly) return assessment;

  const helpers = scene.policy.trusted && !outside ? [] : await Promise.all(scene.shell.folders.map(findGitHelper));
  const helper = helpers.find(Boolean);
  if (helper) {
    const reason = `This repository has ${helper}, so git may run other programs.`;
    return { level: "ordinary", rule: "git-helper", reason, guarded: assessment.guarded };
  }
  if (assessment.level !== "free") return assessment;
  const secret = await findTrackedSecret(scene, subcommand.text, expandGlobs(scene, rest));
  return secret ? unnamedSecret(secret, here) : assessment;
}
