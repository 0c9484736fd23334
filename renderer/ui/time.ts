import { useEffect, useState } from "react";

/** The time, refreshed at this interval for as long as the caller is mounted. */
export function useNow(intervalMs: number): number {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), intervalMs);
    return () => clearInterval(timer);
  }, [intervalMs]);
  return now;
}

export function formatDuration(ms: number): string {
  if (ms < 9950) return `${(ms / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${seconds}s` : `${Math.floor(seconds / 60)}m ${seconds % 60}s`;
}

const MINUTE = 60_000;
const AGE_UNITS = [
  { suffix: "y", ms: 365 * 24 * 60 * MINUTE },
  { suffix: "w", ms: 7 * 24 * 60 * MINUTE },
  { suffix: "d", ms: 24 * 60 * MINUTE },
  { suffix: "h", ms: 60 * MINUTE },
  { suffix: "m", ms: MINUTE },
];

export function formatAge(ms: number): string {
  const unit = AGE_UNITS.find((candidate) => ms >= candidate.ms);
  return unit ? `${Math.floor(ms / unit.ms)}${unit.suffix}` : "now";
}
