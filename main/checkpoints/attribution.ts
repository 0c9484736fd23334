import { posix } from "node:path";
import * as z from "zod";
import { type ChangeSource, changeSource } from "../protocol/methods/changes.ts";
import type { Difference } from "./scan.ts";
import type { Change } from "./state.ts";

/** A call that can write anywhere, such as a command. */
export const call = z.object({
  source: changeSource,
  startedAt: z.number(),
  /** Absent while it runs, and for one that went on as a job. */
  endedAt: z.number().optional(),
  /** The paths that it says it writes, once for each time that it says so. */
  targets: z.array(z.string()),
  /** What it is expected to write besides. */
  besides: z.enum(["nothing", "newFiles", "anything"]),
});

export type Call = z.infer<typeof call>;

export interface Period {
  /** When the scan before began. */
  since: number;
  calls: readonly Call[];
  /** The files that the user has been seen to save in this turn. */
  inUse: ReadonlySet<string>;
  /** Whether something besides those calls and the user can have written at that time, such as a job. */
  hadCompany(at: number): boolean;
}

/** A person's save hardly ever falls within a call this short. */
const BRIEF_MS = 1000;
/** Writes that follow each other this closely, up to the end of a call, are a program's. */
const BURST_GAP_MS = 400;
/** File times come from a clock that lags. */
const CLOCK_SLACK_MS = 20;
/** While a call runs, its history is touched this often, which dates a crash. */
export const HEARTBEAT_MS = 200;

/** Says who made each change, from its time and from what the calls said they would write. */
export function attribute(differences: readonly Difference[], period: Period): Change[] {
  // Some file systems round times down to seconds, which would put a call's change before its start.
  const firstStart = period.calls[0]?.startedAt ?? period.since;
  const timeOf = ({ changedAt }: Difference) => Math.max(changedAt, changedAt % 1000 === 0 ? firstStart : period.since);
  const times = differences.map(timeOf).sort((a, b) => b - a);
  const suspects = period.calls.map((each) => ({
    ...each,
    mentions: mentionsIn(each.targets),
    sureFrom: sureFrom(each, times),
  }));
  const accountedFor = new Set(differences.flatMap(({ before }) => (before.kind === "file" ? before.hash : [])));

  /** It came from where no scan looks, so deleting it would lose the only copy. */
  function wasMovedIn({ after, bornAt }: Difference): boolean {
    return bornAt > 0 && bornAt < period.since - BRIEF_MS && after.kind === "file" && !accountedFor.has(after.hash);
  }

  function sourceOf(difference: Difference): ChangeSource {
    const { path, before, writtenAt } = difference;
    const at = timeOf(difference);
    const running = suspects.filter((each) => covers(each, at));
    const hadCompany = period.hadCompany(at);
    if (running.length === 0) {
      const coversACall = writtenAt.some((time) => suspects.some((each) => covers(each, time)));
      return hadCompany || coversACall ? "uncertain" : "user";
    }
    if (wasMovedIn(difference)) return "uncertain";
    const isNew = before.kind === "absent";
    const named = running.find((each) => each.mentions(path) > 0);
    if (named) {
      // A write more than the line accounts for may be a save. A program's own new file, such as a log, has many.
      const isOwn = writtenAt.length <= named.mentions(path) || (isNew && named.besides !== "nothing");
      return isOwn ? named.source : "uncertain";
    }
    if (hadCompany || writtenAt.length > 1 || period.inUse.has(path)) return "uncertain";
    const mayWrite = ({ besides }: Call) => besides === "anything" || (besides === "newFiles" && isNew);
    return running.find((each) => mayWrite(each) && at >= each.sureFrom)?.source ?? "uncertain";
  }

  return differences.map((each) => ({
    path: each.path,
    before: each.before,
    after: each.after,
    source: sourceOf(each),
  }));
}

export function covers({ startedAt, endedAt = Number.POSITIVE_INFINITY }: Call, at: number): boolean {
  return at >= startedAt - CLOCK_SLACK_MS && at < endedAt + 1;
}

/** The time from which changes are the call's own. `times` are latest first. */
function sureFrom({ startedAt, endedAt }: Call, times: readonly number[]): number {
  if (endedAt === undefined) return Number.POSITIVE_INFINITY;
  if (endedAt - startedAt <= BRIEF_MS) return 0;
  let from = endedAt + 1;
  for (const time of times) if (time < from && from - time <= BURST_GAP_MS) from = time;
  return from;
}

/** Counts the targets that are the path or a folder above it. A folder on the way to one counts once. */
function mentionsIn(targets: readonly string[]): (path: string) => number {
  const byPath = Map.groupBy(targets, (target) => target);
  const onTheWay = new Set(targets.flatMap(foldersOf));
  return (path) =>
    [path, ...foldersOf(path)].reduce((sum, each) => sum + (byPath.get(each)?.length ?? 0), 0) ||
    Number(onTheWay.has(path));
}

export function foldersOf(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." || folder === path ? [] : [folder, ...foldersOf(folder)];
}
