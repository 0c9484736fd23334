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
  /** The paths that it says it writes. */
  targets: z.array(z.string()),
  /** It can write nothing else. */
  closed: z.boolean(),
});

export type Call = z.infer<typeof call>;

export interface Period {
  /** When the scan before began. */
  since: number;
  calls: readonly Call[];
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
    names: namer(each.targets),
    sureFrom: sureFrom(each, times),
  }));
  const accountedFor = new Set(differences.flatMap(({ before }) => (before.kind === "file" ? before.hash : [])));

  function sourceOf(difference: Difference): ChangeSource {
    const at = timeOf(difference);
    const running = suspects.filter((each) => covers(each, at));
    const hadCompany = period.hadCompany(at);
    if (running.length === 0) return hadCompany ? "uncertain" : "user";
    const { after, bornAt } = difference;
    // Moved in from where no scan looks, so deleting it would lose the only copy.
    const isOlder = bornAt > 0 && bornAt < period.since - BRIEF_MS;
    if (isOlder && after.kind === "file" && !accountedFor.has(after.hash)) return "uncertain";
    const author =
      running.find((each) => each.names(difference.path)) ??
      running.find((each) => !each.closed && at >= each.sureFrom && !hadCompany);
    return author?.source ?? "uncertain";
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

/** By names alone, since the line may have changed folder: a target, a folder on the way to one, or a file below one. */
function namer(targets: readonly string[]): (path: string) => boolean {
  const onTheWay = new Set(targets.flatMap((target) => target.split("/")));
  const ends = new Set(targets.map((target) => posix.basename(target)));
  return (path) => onTheWay.has(posix.basename(path)) || path.split("/").some((name) => ends.has(name));
}
