import { type RefObject, useEffect, useLayoutEffect, useState } from "react";

/** A place in the text that outlasts the DOM: so many characters into a row. */
interface Point {
  row: number;
  offset: number;
}

/** What was selected in each conversation when the reader left it. */
const leftSelections = new Map<string, [Point, Point]>();

function rowAround(node: Node): HTMLElement | null | undefined {
  return (node instanceof Element ? node : node.parentElement)?.closest<HTMLElement>("[data-row]");
}

function pointAt(node: Node, offset: number): Point | undefined {
  const row = rowAround(node);
  if (!row) return undefined;
  const before = new Range();
  before.setStart(row, 0);
  before.setEnd(node, offset);
  return { row: Number(row.dataset.row), offset: before.toString().length };
}

function selectedPoints(): [Point, Point] | undefined {
  const selection = getSelection();
  if (!selection || selection.isCollapsed || selection.rangeCount === 0) return undefined;
  const range = selection.getRangeAt(0);
  const start = pointAt(range.startContainer, range.startOffset);
  const end = pointAt(range.endContainer, range.endOffset);
  return start && end && [start, end];
}

/** Where two texts meet, a start belongs to the second and an end to the first. */
function locate(scroller: HTMLElement, point: Point, isStart: boolean): [Node, number] | undefined {
  const row = scroller.querySelector(`[data-row="${point.row}"]`);
  if (!row) return undefined;
  const texts = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  let remaining = point.offset;
  while (texts.nextNode()) {
    const { length } = texts.currentNode as Text;
    if (isStart ? remaining < length : remaining <= length) return [texts.currentNode, remaining];
    remaining -= length;
  }
  return undefined;
}

function restore(scroller: HTMLElement, points: [Point, Point]): void {
  const [start, end] = points.map((point, index) => locate(scroller, point, index === 0));
  if (!start || !end) return;
  // A text box that keeps the focus but not the caret would swallow what is typed.
  scroller.focus({ preventScroll: true });
  getSelection()?.setBaseAndExtent(...start, ...end);
}

function rowsBetween(first = 0, last = -1): number[] {
  return Array.from({ length: last - first + 1 }, (_, index) => first + index);
}

/** Returns the rows that hold the selection. They must stay mounted, or scrolling away would lose it. */
export function useTextSelection(id: string, scroller: RefObject<HTMLElement | null>, onSelect: () => void): number[] {
  const [left] = useState(() => leftSelections.get(id));
  const [points, setPoints] = useState(left);

  useEffect(() => {
    if (left && scroller.current) restore(scroller.current, left);
    function onChange() {
      const selected = selectedPoints();
      if (selected) onSelect();
      setPoints(selected);
    }
    document.addEventListener("selectionchange", onChange);
    return () => document.removeEventListener("selectionchange", onChange);
  }, [left, scroller, onSelect]);

  useLayoutEffect(() => {
    if (points) leftSelections.set(id, points);
    else leftSelections.delete(id);
  }, [id, points]);

  return rowsBetween(points?.[0].row, points?.[1].row);
}
