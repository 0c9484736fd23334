// An answer must be meant: these keep clicks that were aimed elsewhere from giving one.
import { type MouseEvent, useEffect, useState } from "react";

/** Longer than it takes to hold back a click that is already on its way. */
const ARMING_MS = 400;

export function useArmed(): boolean {
  const [armed, setArmed] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setArmed(true), ARMING_MS);
    return () => clearTimeout(timer);
  }, []);
  return armed;
}

/** The second half of a double click would answer the next question, whose buttons stand in the same place. */
export function ignoreRepeatedClick(event: MouseEvent): void {
  if (event.detail > 1 && (event.target as Element).closest("button")) event.stopPropagation();
}
