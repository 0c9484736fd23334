import { type ReactNode, useEffect, useRef, useState } from "react";

interface LazyProps {
  /** About how many lines it will hold. */
  lines: number;
  eager: boolean;
  children(): ReactNode;
}

/** Holds the place of some lines until they come near the screen, whichever ancestor scrolls. */
export function Lazy({ lines, eager, children }: LazyProps) {
  const element = useRef<HTMLDivElement>(null);
  const [seen, setSeen] = useState(eager);
  useEffect(() => {
    if (seen || !element.current) return;
    const observer = new IntersectionObserver((entries) => setSeen(entries.some((entry) => entry.isIntersecting)), {
      scrollMargin: "600px",
    });
    observer.observe(element.current);
    return () => observer.disconnect();
  }, [seen]);
  return (
    <div ref={element} style={seen ? undefined : { height: `${lines}lh` }}>
      {seen && children()}
    </div>
  );
}

const LAZY_LINES = 100;

/** `items` in runs of `LAZY_LINES`. */
export function inRuns<Item>(items: readonly Item[]): { start: number; items: Item[] }[] {
  return Array.from({ length: Math.ceil(items.length / LAZY_LINES) }, (_, run) => ({
    start: run * LAZY_LINES,
    items: items.slice(run * LAZY_LINES, (run + 1) * LAZY_LINES),
  }));
}
