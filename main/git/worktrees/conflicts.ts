import pLimit from "p-limit";
import { decodeText } from "../../editing/encoding.ts";
import type { Conflict } from "../../protocol/methods/worktrees.ts";
import { fieldsOf } from "../repository.ts";
import { type GitPlace, runGit } from "../run.ts";

const MOST_REGIONS = 20;
const MOST_CHARACTERS = 4000;
const AT_ONCE = 4;
const REGION = /^<{7,} .*\r?\n([\s\S]*?)(?:^\|{7,} .*\r?\n[\s\S]*?)?^={7,}\r?\n([\s\S]*?)^>{7,} /gm;

/** Merges two commits in memory. No checkout or index is touched. */
export async function trialMerge(place: GitPlace, work: string, target: string, targetName: string) {
  const { exitCode, stdout, stderr } = await runGit(place, [
    "merge-tree",
    "--write-tree",
    "-z",
    "--name-only",
    work,
    target,
  ]);
  if (exitCode === 129) throw new Error("Merging a worktree back needs git 2.38 or newer.");
  if (stdout.length === 0) throw new Error(stderr.trim());
  const [listing = "", ...messages] = stdout.toString().split("\0\0");
  const [tree = "", ...paths] = listing.split("\0").filter(Boolean);
  const notes = messages
    .join("\0")
    .split("\0")
    .filter((note) => /^CONFLICT \(.*\): /.test(note))
    .map((note) => note.trim().replaceAll(work, "the worktree").replaceAll(target, targetName));
  const conflicts = await describe(place, tree, paths, (path) => notes.find((note) => note.includes(path)));
  // A folder that was split in two conflicts without naming a file.
  if (exitCode === 1 && paths.length === 0) conflicts.push({ path: ".", reason: notes.join("\n"), regions: [] });
  return { tree, conflicts };
}

/** The files in which `tree` has conflict markers that neither of its parents has. */
export async function markersLeft(place: GitPlace, tree: string, parents: string[]): Promise<Conflict[]> {
  const [first = [], second = []] = await Promise.all(
    parents.map((parent) => fieldsOf(place, ["diff-tree", "-r", "-z", "--name-only", "-G^(<{7}|>{7}) ", parent, tree])),
  );
  const paths = first.filter((path) => second.includes(path));
  return describe(place, tree, paths, () => "A conflict marker is still in this file.");
}

function describe(place: GitPlace, tree: string, paths: string[], reasonFor: (path: string) => string | undefined) {
  return pLimit(AT_ONCE).map(paths, async (path): Promise<Conflict> => {
    const { stdout } = await runGit(place, ["cat-file", "blob", `${tree}:${path}`]);
    const regions = regionsIn((await decodeText(stdout)) ?? "");
    return { path, reason: reasonFor(path) ?? "Both sides changed this file.", regions };
  });
}

function regionsIn(text: string): Conflict["regions"] {
  const shown = (side: string) => (side.length > MOST_CHARACTERS ? `${side.slice(0, MOST_CHARACTERS)}…` : side);
  return [...text.matchAll(REGION)].slice(0, MOST_REGIONS).map(({ index, 1: worktree = "", 2: target = "" }) => ({
    line: text.slice(0, index).split("\n").length,
    worktree: shown(worktree),
    target: shown(target),
  }));
}
