import type { Artifacts } from "./artifacts.ts";
import { Cutter } from "./cutter.ts";
import type { OutputLimits } from "./limits.ts";

/** Bounds a finished result. Text within the threshold is returned as it is, long lines included. */
export function truncateMiddle(text: string, limits: OutputLimits, artifacts: Artifacts): string {
  if (Buffer.byteLength(text) <= limits.spillThreshold) return text;
  const cutter = new Cutter(limits, artifacts);
  cutter.write(text);
  return cutter.finish().text;
}
