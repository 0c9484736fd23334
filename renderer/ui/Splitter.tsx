import { type KeyboardEvent, type PointerEvent, useRef } from "react";
import styles from "./Splitter.module.css";
import { type Store, useStore } from "./store.ts";

const KEY_STEP = 16;

const EDGES = {
  right: {
    orientation: "vertical",
    axis: "clientX",
    extent: "offsetWidth",
    sign: 1,
    keys: ["ArrowLeft", "ArrowRight"],
  },
  left: {
    orientation: "vertical",
    axis: "clientX",
    extent: "offsetWidth",
    sign: -1,
    keys: ["ArrowRight", "ArrowLeft"],
  },
  top: { orientation: "horizontal", axis: "clientY", extent: "offsetHeight", sign: -1, keys: ["ArrowDown", "ArrowUp"] },
} as const;

interface SplitterProps {
  label: string;
  /** The edge of its parent, the pane that it resizes. */
  edge: keyof typeof EDGES;
  size: Store<number>;
  min: number;
  max: number;
}

export function Splitter({ label, edge, size, min, max }: SplitterProps) {
  const { orientation, axis, extent, sign, keys } = EDGES[edge];
  const grabbed = useRef({ at: 0, size: 0 });
  const resize = (wanted: number) => size.set(Math.round(Math.min(max, Math.max(min, wanted))));
  // A small window may show the pane smaller than its stored size.
  const shownSize = (handle: HTMLElement) => handle.parentElement?.[extent] ?? size.get();

  function grab(event: PointerEvent<HTMLElement>) {
    event.preventDefault();
    event.currentTarget.setPointerCapture(event.pointerId);
    grabbed.current = { at: event[axis], size: shownSize(event.currentTarget) };
  }

  function drag(event: PointerEvent) {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    resize(grabbed.current.size + sign * (event[axis] - grabbed.current.at));
  }

  function step(event: KeyboardEvent<HTMLElement>) {
    const [shrink, grow] = keys;
    if (event.key === shrink) resize(shownSize(event.currentTarget) - KEY_STEP);
    if (event.key === grow) resize(shownSize(event.currentTarget) + KEY_STEP);
  }

  return (
    <hr
      className={styles.splitter}
      data-edge={edge}
      tabIndex={0}
      aria-label={label}
      aria-orientation={orientation}
      aria-valuenow={useStore(size)}
      aria-valuemin={min}
      aria-valuemax={max}
      onPointerDown={grab}
      onPointerMove={drag}
      onKeyDown={step}
    />
  );
}
