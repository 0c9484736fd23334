import { useLayoutEffect, useRef, useState } from "react";
import type { CacheSnapshot, VirtualizerHandle } from "virtua";

/** Zoom makes scroll offsets fractional, so the end is never met exactly. */
const END_SLACK = 3;

/** Where the reader was in each conversation that they left while scrolled up. */
const places = new Map<string, { offset: number; cache: CacheSnapshot }>();

/** Keeps a scroller at its end as the content grows, until the reader moves away. */
class Follower {
  #lastTop = 0;
  #lastHeight = 0;

  constructor(
    private readonly scroller: HTMLElement,
    public following: boolean,
    private readonly onAway: (away: boolean) => void,
  ) {}

  scrolled(): void {
    const { scrollTop, scrollHeight } = this.scroller;
    // Content that shrinks moves the offset up too, and that is not the reader's doing.
    const shrunk = Math.max(0, this.#lastHeight - scrollHeight);
    if (this.#lastTop - scrollTop > shrunk + 1) this.following = false;
    if (this.#atEnd() && scrollTop !== this.#lastTop) this.following = true;
    this.#note();
  }

  resized(): void {
    if (this.following) this.scroller.scrollTop = this.scroller.scrollHeight;
    else if (this.#atEnd()) this.following = true;
    this.#note();
  }

  #atEnd(): boolean {
    const { scrollTop, scrollHeight, clientHeight } = this.scroller;
    return scrollHeight - scrollTop - clientHeight <= END_SLACK;
  }

  #note(): void {
    this.#lastTop = this.scroller.scrollTop;
    this.#lastHeight = this.scroller.scrollHeight;
    this.onAway(!this.following && !this.#atEnd());
  }
}

function watch(scroller: HTMLElement, follower: Follower): () => void {
  const onScroll = () => follower.scrolled();
  const viewport = new ResizeObserver(() => follower.resized());
  // The list sets its height as a style. A ResizeObserver would hear of that a frame late, which shows as a judder.
  const content = new MutationObserver(() => follower.resized());
  scroller.addEventListener("scroll", onScroll);
  viewport.observe(scroller);
  content.observe(scroller.firstElementChild as Element, { attributeFilter: ["style"] });
  return () => {
    scroller.removeEventListener("scroll", onScroll);
    viewport.disconnect();
    content.disconnect();
  };
}

export function useScrolling(conversationId: string) {
  const scroller = useRef<HTMLElement>(null);
  const list = useRef<VirtualizerHandle>(null);
  const follower = useRef<Follower>(null);
  const [place] = useState(() => places.get(conversationId));
  const [away, setAway] = useState(false);

  useLayoutEffect(() => {
    const element = scroller.current as HTMLElement;
    const handle = list.current as VirtualizerHandle;
    const current = new Follower(element, !place, setAway);
    follower.current = current;
    if (place) element.scrollTop = place.offset;
    const unwatch = watch(element, current);
    return () => {
      unwatch();
      if (current.following) places.delete(conversationId);
      else places.set(conversationId, { offset: element.scrollTop, cache: handle.cache });
    };
  }, [conversationId, place]);

  const [controls] = useState(() => ({
    /** Leaves the view where it is, as when the reader opens a card or selects text. */
    hold() {
      if (follower.current) follower.current.following = false;
    },
    follow() {
      if (follower.current) follower.current.following = true;
      follower.current?.resized();
    },
  }));

  return { scroller, list, cache: place?.cache, away, ...controls };
}
