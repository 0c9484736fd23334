import type { Span } from "../finding.ts";

/** One argument as a program would get it: quotes and escapes are gone. */
export interface Word extends Span {
  /** Only a best guess unless `known`. A guess may make a verdict stricter, never looser. */
  text: string;
  known: boolean;
  /** The shell replaces it with the names of matching files. */
  glob?: boolean;
  /** It stands for what a `find` lists, and that `find` is judged as deleting it. */
  found?: boolean;
}

export interface Command extends Span {
  kind: "command";
  /** Empty for a plain assignment. */
  words: Word[];
  /** Each is `NAME=value`. */
  variables: Word[];
  /** A here-document or here-string. */
  input?: Word;
  /** It stands in a loop or a function. */
  repeats?: boolean;
  /** It opens the line, and has ended before anything else starts. */
  leads?: boolean;
}

export interface Redirect extends Span {
  kind: "redirect";
  writes: boolean;
  target: Word;
}

/** Syntax that is no command, yet can run one or change what a name means. */
export interface Construct extends Span {
  kind: "evaluation" | "function" | "forkBomb";
}

export type Step = Command | Redirect | Construct;

/** Belay cannot be sure how bash would read the line. The message completes "Belay cannot check this line: ". */
export class Unreadable extends Error {}

export const AMBIGUOUS = "bash may read it differently than Belay does";

/** The program that a command names, without its folder, in any letter case. */
export function programOf({ words }: Pick<Command, "words">): string {
  const name = words[0]?.text.toLowerCase() ?? "";
  return name.slice(name.lastIndexOf("/") + 1).replace(/\.exe$/, "");
}
