import fuzzysort from "fuzzysort";
import type { FileMatch } from "../protocol/methods/composer.ts";
import { newFoldersAbove, relativeOf, walkOptions } from "./place.ts";
import { ripgrep } from "./ripgrep.ts";

const MOST_PATHS = 1_000_000;
const MOST_MATCHES = 50;
/** Scoring takes 2 kB a path, so only this many of each kind of candidate get that far. */
const MOST_SCORED = 1000;

const fold = (text: string) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

/** A project's files and folders, for matching by a few letters. */
export class PathIndex {
  readonly #paths: string[];
  readonly #folded: string[];

  /** Lists what .gitignore and its like let through. */
  static async of(project: string): Promise<PathIndex> {
    const paths: string[] = [];
    const folders = new Set<string>();
    const run = { cwd: project, signal: new AbortController().signal };
    await ripgrep(["--files", ...walkOptions(project, false), "."], run, (printed) => {
      const path = relativeOf(printed);
      for (const folder of newFoldersAbove(path, folders)) paths.push(`${folder}/`);
      return paths.push(path) < MOST_PATHS;
    });
    return new PathIndex(paths);
  }

  private constructor(paths: string[]) {
    // Short ones first, since they score best and a search may stop early.
    this.#paths = paths.sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
    this.#folded = this.#paths.map(fold);
  }

  search(query: string, withFolders: boolean): FileMatch[] {
    const wanted = query.trim().replace(/^\.\//, "");
    const candidates = this.#candidates(fold(wanted).split(/\s+/), withFolders);
    if (wanted === "") return candidates.slice(0, MOST_MATCHES).map((path) => ({ path, indexes: [] }));
    const results = fuzzysort.go(wanted, candidates.map(fuzzysort.prepare), { limit: MOST_MATCHES, threshold: 0 });
    return results.map(({ target, indexes }) => ({ path: target, indexes }));
  }

  /** For a reply that names a file without its first folders. */
  endingWith(ending: string): string[] {
    return this.#paths.filter((path) => path.endsWith(`/${ending}`));
  }

  /** Those that have the last word in their name, those that have each word whole, and those that have the letters. */
  #candidates(words: string[], withFolders: boolean): string[] {
    const last = words.at(-1) ?? "";
    const [named, whole, scattered]: [string[], string[], string[]] = [[], [], []];
    for (const [index, folded] of this.#folded.entries()) {
      if (!words.every((word) => hasLetters(folded, word)) || (!withFolders && folded.endsWith("/"))) continue;
      const isNamed = folded.includes(last, folded.lastIndexOf("/", folded.length - 2) + 1);
      const kind = isNamed ? named : words.every((word) => folded.includes(word)) ? whole : scattered;
      if (kind.length < MOST_SCORED) kind.push(this.#paths[index] as string);
      if (named.length === MOST_SCORED) break;
    }
    return [...named, ...whole, ...scattered];
  }
}

function hasLetters(text: string, letters: string): boolean {
  let at = -1;
  for (let index = 0; index < letters.length; index++) {
    at = text.indexOf(letters.charAt(index), at + 1);
    if (at === -1) return false;
  }
  return true;
}
