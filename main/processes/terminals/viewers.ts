import type { TerminalEvent, TerminalSnapshot } from "../../protocol/terminals.ts";

const HIGH_WATER = 100_000;
const LOW_WATER = 5_000;

export type Emit = (event: TerminalEvent) => void;

/** What a window can watch and type into. */
export interface Watchable {
  watch(emit: Emit): { snapshot: TerminalSnapshot; close(): void };
  write(data: string): void;
  acknowledge(viewer: number, characters: number): void;
}

/** Characters that were sent and are not yet drawn. */
export class Backlog {
  #characters = 0;
  /** True from passing the high-water mark until falling to the low one. */
  full = false;

  add(characters: number): void {
    this.#characters += characters;
    if (this.#characters > HIGH_WATER) this.full = true;
  }

  remove(characters: number): void {
    this.#characters = Math.max(0, this.#characters - characters);
    if (this.#characters <= LOW_WATER) this.full = false;
  }
}

let lastViewerId = 0;

/** One subscription to a terminal. */
export class Viewer {
  readonly id = ++lastViewerId;
  readonly backlog = new Backlog();

  constructor(private readonly emit: Emit) {}

  send(event: TerminalEvent): void {
    if (event.type === "data") this.backlog.add(event.data.length);
    if (event.type === "skip") this.backlog.add(event.screen.length);
    this.emit(event);
  }
}
