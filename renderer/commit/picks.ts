import { useMemo } from "react";
import type { CommitPick, UncommittedFile } from "../../main/protocol/methods/git.ts";
import { savedStores, useStore } from "../ui/store.ts";

type Part = CommitPick["part"];

const picksOf = savedStores<CommitPick[]>("commit.picks", [], Array.isArray);

export type Picks = ReturnType<typeof usePicks>;

/** What will go into the commit. Picking is Belay's own note, and stages nothing. */
export function usePicks(project: string, files: UncommittedFile[]) {
  const store = picksOf(project);
  const stored = useStore(store);
  const byPath = useMemo(() => standing(stored, files), [stored, files]);
  const pickable = files.filter(({ uncommittable }) => !uncommittable);

  function set({ path, version }: { path: string; version: string }, part: Part | undefined): void {
    const others = [...byPath.values()].filter((pick) => pick.path !== path);
    store.set(part ? [...others, { path, version, part }] : others);
  }

  function hasHunk(path: string, hunk: number): boolean {
    const part = byPath.get(path)?.part;
    return part === "all" || (Array.isArray(part) && part.includes(hunk));
  }

  function toggleHunk(file: { path: string; version: string }, hunk: number, total: number): void {
    const part = [...Array(total).keys()].filter((each) => hasHunk(file.path, each) !== (each === hunk));
    set(file, part.length === total ? "all" : part.length > 0 ? part : undefined);
  }

  const setAll = (chosen: UncommittedFile[], part: Part) =>
    store.set(chosen.map(({ path, version }) => ({ path, version, part })));
  const hasAll = pickable.length > 0 && pickable.every(({ path }) => byPath.get(path)?.part === "all");
  const staged = pickable.filter((file) => file.staged);

  return {
    byPath,
    hasAll,
    hasHunk,
    toggleHunk,
    toggleFile: (file: UncommittedFile) => set(file, byPath.get(file.path)?.part === "all" ? undefined : "all"),
    toggleAll: () => setAll(hasAll ? [] : pickable, "all"),
    /** As git would have it: what is staged, if anything is. */
    pickDefault: () => (staged.length > 0 ? setAll(staged, "staged") : setAll(pickable, "all")),
    clear: () => store.set([]),
  };
}

/** A whole file stays picked as it changes. Hunks are known by their numbers, so they do not. */
function standing(picks: CommitPick[], files: UncommittedFile[]): Map<string, CommitPick> {
  const listed = new Map(files.map((file) => [file.path, file]));
  return new Map(
    picks.flatMap(({ path, version, part }) => {
      const file = listed.get(path);
      const stands = part === "all" || (part === "staged" ? file?.staged : file?.version === version);
      return file && stands && !file.uncommittable ? [[path, { path, version: file.version, part }]] : [];
    }),
  );
}
