import { type Span, spansOf } from "../../main/protocol/matching.ts";

const MOST_IN_A_ROW = 5000;
const MOST_FRAMES = 120;
const CALM_FRAMES = 10;
/** Room for the find bar, which lies over the top of the conversation. */
const EDGE = 56;

/** The `nth` match in a row of the transcript. */
export interface Match {
  row: number;
  nth: number;
}

/** Highlights a term in the rows on screen, as they come and go. Returns the way to stop. */
export function paint(scroller: HTMLElement, term: string, current: Match | undefined): () => void {
  let frame = 0;
  function repaint() {
    const all = new Highlight();
    for (const row of scroller.querySelectorAll("[data-row]")) for (const range of rangesIn(row, term)) all.add(range);
    const range = current && rangeOf(scroller, term, current);
    CSS.highlights.set("found", all);
    CSS.highlights.set("found-current", range ? new Highlight(range) : new Highlight());
  }
  const observer = new MutationObserver(() => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(repaint);
  });
  observer.observe(scroller, { subtree: true, childList: true, characterData: true });
  repaint();
  return () => {
    observer.disconnect();
    cancelAnimationFrame(frame);
    for (const name of ["found", "found-current"]) CSS.highlights.delete(name);
  };
}

/** Scrolls a match into view, and keeps it there while its row unfolds and the rows around it are measured. */
export function reveal(scroller: HTMLElement, term: string, match: Match, onScroll: () => void): () => void {
  let frames = 0;
  let calm = 0;
  let frame = requestAnimationFrame(function step() {
    const range = rangeOf(scroller, term, match);
    const target = range?.getClientRects().length ? range : rowOf(scroller, match)?.firstElementChild;
    onScroll();
    const moved = target && scrollTo(target, scroller);
    calm = range && !moved ? calm + 1 : 0;
    if (calm < CALM_FRAMES && ++frames < MOST_FRAMES) frame = requestAnimationFrame(step);
  });
  const stop = () => cancelAnimationFrame(frame);
  scroller.addEventListener("wheel", stop, { passive: true });
  return () => {
    stop();
    scroller.removeEventListener("wheel", stop);
  };
}

/** Centres it in each scrolling box that hides it. False when none did. */
function scrollTo(target: Range | Element, scroller: HTMLElement): boolean {
  let moved = false;
  const inner = target instanceof Range ? target.startContainer : target;
  for (let box = inner.parentElement; box && scroller.contains(box); box = box.parentElement) {
    if (!/auto|scroll/.test(getComputedStyle(box).overflow)) continue;
    const { top, left } = target.getBoundingClientRect();
    const frame = box.getBoundingClientRect();
    const { scrollTop, scrollLeft } = box;
    const edge = box === scroller ? EDGE : 0;
    if (top < frame.top + edge || top + 20 > frame.bottom - edge) box.scrollTop += top - frame.top - frame.height / 2;
    if (left < frame.left || left + 40 > frame.right) box.scrollLeft += left - frame.left - frame.width / 2;
    moved ||= box.scrollTop !== scrollTop || box.scrollLeft !== scrollLeft;
  }
  return moved;
}

function rowOf(scroller: HTMLElement, { row }: Match): Element | null {
  return scroller.querySelector(`[data-row="${row}"]`);
}

function rangeOf(scroller: HTMLElement, term: string, match: Match): Range | undefined {
  const row = rowOf(scroller, match);
  const ranges = row ? rangesIn(row, term) : [];
  return ranges[match.nth] ?? ranges.at(-1);
}

/** A match can run across nodes, as through bold text or coloured code. */
function rangesIn(row: Element, term: string): Range[] {
  const nodes = textNodesOf(row);
  let index = 0;
  let passed = 0;
  const pointAt = (offset: number, isEnd: boolean): [Text, number] => {
    while (passed + (nodes[index] as Text).length < offset + (isEnd ? 0 : 1)) passed += (nodes[index++] as Text).length;
    return [nodes[index] as Text, Math.max(0, offset - passed)];
  };
  const rangeFor = ({ start, end }: Span) => {
    const range = new Range();
    range.setStart(...pointAt(start, false));
    range.setEnd(...pointAt(end, true));
    return range;
  };
  const text = nodes.map((node) => node.data).join("");
  return [...spansOf(term, text)].slice(0, MOST_IN_A_ROW).map(rangeFor);
}

/** Without the window's own words on buttons. A call's subject is on one too, as code. */
function textNodesOf(row: Element): Text[] {
  const nodes: Text[] = [];
  const walker = document.createTreeWalker(row, NodeFilter.SHOW_TEXT);
  while (walker.nextNode()) {
    const node = walker.currentNode as Text;
    if (!node.parentElement?.closest("code, button, style")?.matches("button, style")) nodes.push(node);
  }
  return nodes;
}
