import { readdirSync } from "node:fs";
import { isAbsolute, resolve } from "node:path";
import { attempt } from "../../protocol/errors.ts";
import { expandHome } from "../../system/real-path.ts";
import type { Policy } from "../finding.ts";
import { isFolder, tryRealPath } from "../paths.ts";
import { Unreadable, type Word } from "./syntax.ts";
import { matchesGlob } from "./wildcards.ts";

/** Where a command runs, and what has gone before it in its line. */
export interface Scene {
  policy: Policy;
  /** Files on another host cannot be looked at. */
  host?: string;
  /** It runs through sudo or its like. */
  elevated?: boolean;
  /** Some command of the line downloads or decodes data. */
  fetches?: boolean;
  /** Some command of the line deletes the files that its input names. */
  deletesInput?: boolean;
  shell: ShellState;
  /** Shared by the whole line, so that its verdict is quick whatever it holds. */
  budget: { lookups: number; launches: number };
}

interface ShellState {
  /** Every folder that the shell may be in by now: a `cd` can fail or be skipped. */
  folders: string[];
  /** It may also be in a folder that cannot be told. */
  lost?: boolean;
  tainted?: string;
}

const MAX_PATH_LENGTH = 1024;
const MAX_GLOB_MATCHES = 300;

/** Whether `pathsOf` tells all the places that a word can name. */
export function isCertain({ host, shell }: Scene, word: Word): boolean {
  return word.known && !host && (!shell.lost || isAbsolute(word.text));
}

/** The real paths that a word names, one for each possible folder. Empty if they cannot be told. */
export function pathsOf(scene: Scene, { text }: Word): string[] {
  if (scene.host || text.length > MAX_PATH_LENGTH) return [];
  spend(scene, scene.shell.folders.length * text.split("/").length);
  const paths = scene.shell.folders.map((folder) => tryRealPath(folder, text));
  return paths.every((path) => path !== undefined) ? [...new Set(paths)] : [];
}

/** The same without following links, as `cd` sees it. */
export function spelledPathsOf({ shell }: Scene, { text }: Word): string[] {
  return shell.folders.map((folder) => resolve(folder, expandHome(text)));
}

/** Each glob is followed by all that it may match, and perhaps more. One that matches too much becomes unknown. */
export function expandGlobs(scene: Scene, words: readonly Word[]): Word[] {
  return words.flatMap((word) => {
    if (!word.glob || !isCertain(scene, word)) return word;
    const matches = matchesOf(scene, word);
    return matches ? [word, ...matches.map((text) => ({ ...word, text }))] : { ...word, known: false };
  });
}

function matchesOf(scene: Scene, word: Word): string[] | undefined {
  let prefixes = [""];
  for (const segment of word.text.split("/")) {
    const namesAfter = (prefix: string) => {
      if (!/[*?[]/.test(segment)) return [segment];
      const names = pathsOf(scene, { ...word, text: prefix || "." }).flatMap(namesIn);
      return names.filter((name) => (segment.startsWith(".") || !name.startsWith(".")) && matchesGlob(segment, name));
    };
    prefixes = prefixes.flatMap((prefix) => namesAfter(prefix).map((name) => `${prefix}${name}/`));
    if (prefixes.length > MAX_GLOB_MATCHES) return undefined;
  }
  return prefixes.map((prefix) => prefix.slice(0, -1));
}

function namesIn(folder: string): string[] {
  // Before bash 5.2, `.*` matches the parent too.
  return isFolder(folder) ? (attempt(() => ["..", ...readdirSync(folder)]) ?? []) : [];
}

function spend({ budget }: Scene, lookups: number): void {
  budget.lookups -= lookups;
  if (budget.lookups < 0) throw new Unreadable("it names too many files");
}
