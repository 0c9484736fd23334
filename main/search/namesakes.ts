import { basename } from "node:path";
import { isSecretPath } from "../approval/secrets.ts";
import { listedName } from "../editing/reading.ts";
import type { Target } from "../editing/view.ts";
import { isInside } from "../system/real-path.ts";
import { below, relativeOf, walkOptions } from "./place.ts";
import { ripgrep } from "./ripgrep.ts";

const MAX_NAMED = 3;
const MAX_LOOKED_AT = 50_000;
const TIME_LIMIT_MS = 1000;

const fold = (path: string) => path.normalize().toLowerCase();

/** The project's files that have a missing one's name, in another letter case or another folder. No secret is named. */
export async function namesakesOf(missing: Target, project: string, home: string): Promise<string[]> {
  if (!isInside(project, missing.path)) return [];
  const wanted = fold(basename(missing.path));
  const found: string[] = [];
  let left = MAX_LOOKED_AT;
  const run = { cwd: project, signal: AbortSignal.timeout(TIME_LIMIT_MS) };
  await ripgrep(["--files", ...walkOptions(project, false), "."], run, (printed) => {
    if (fold(basename(printed)) === wanted) {
      const { path, name } = below({ path: project, name: "." }, relativeOf(printed));
      if (!isSecretPath(path, home)) found.push(name);
    }
    return --left > 0;
  }).catch(() => {
    // What was found in time is hint enough.
  });
  const samePath = found.filter((name) => fold(name) === fold(missing.name));
  return (samePath.length > 0 ? samePath : found).sort().slice(0, MAX_NAMED).map(listedName);
}
