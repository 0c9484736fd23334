import { SerializeAddon } from "@xterm/addon-serialize";
import headless from "@xterm/headless";
import { SCROLLBACK_LINES, type TerminalEvent, type TerminalSize } from "../../protocol/terminals.ts";
import { Backlog, type Emit, Viewer } from "./viewers.ts";

/** A viewer that holds the process up for this long is left behind, and redrawn when it answers again. */
const STALL_MS = 3000;

interface Source {
  pause(): void;
  resume(): void;
  write(data: string): void;
}

/** A terminal's screen and scrollback, kept outside the window. Pauses its source while a viewer is behind. */
export class Screen {
  readonly #terminal = new headless.Terminal({ scrollback: SCROLLBACK_LINES, allowProposedApi: true });
  readonly #serializer = new SerializeAddon();
  readonly #unparsed = new Backlog();
  readonly #viewers = new Set<Viewer>();
  readonly #stalled = new Set<Viewer>();
  #stallTimer: NodeJS.Timeout | undefined;
  #paused = false;

  constructor(private readonly source: Source) {
    this.#terminal.loadAddon(this.#serializer);
    // Some shells ask the terminal a question and wait. With nobody watching, this one answers.
    this.#terminal.onData((reply) => {
      if (this.#viewers.size === 0) source.write(reply);
    });
  }

  get size(): TerminalSize {
    return { cols: this.#terminal.cols, rows: this.#terminal.rows };
  }

  push(data: string): void {
    this.#unparsed.add(data.length);
    // Viewers get data only once it is parsed, so that a snapshot and the events after it never overlap.
    this.#terminal.write(data, () => {
      this.#unparsed.remove(data.length);
      for (const viewer of this.#viewers) viewer.send({ type: "data", data });
      this.#regulate();
    });
    this.#regulate();
  }

  /** Sends `event` to every viewer, after all that was pushed. */
  finish(event: TerminalEvent): void {
    this.#terminal.write("", () => {
      for (const viewer of [...this.#viewers, ...this.#stalled]) viewer.send(event);
    });
  }

  /** Calls `listener` with the text of each OSC sequence that has this number. */
  onCommand(number: number, listener: (text: string) => void): void {
    this.#terminal.parser.registerOscHandler(number, (text) => {
      listener(text);
      return true;
    });
  }

  resize({ cols, rows }: TerminalSize): void {
    this.#terminal.resize(cols, rows);
  }

  watch(emit: Emit) {
    const viewer = new Viewer(emit);
    this.#viewers.add(viewer);
    return {
      snapshot: { screen: this.#serializer.serialize(), viewer: viewer.id, ...this.size },
      close: () => {
        this.#viewers.delete(viewer);
        this.#stalled.delete(viewer);
        this.#regulate();
      },
    };
  }

  acknowledge(id: number, characters: number): void {
    const viewer = [...this.#viewers, ...this.#stalled].find((candidate) => candidate.id === id);
    if (!viewer) return;
    viewer.backlog.remove(characters);
    if (!viewer.backlog.full && this.#stalled.delete(viewer)) {
      this.#viewers.add(viewer);
      viewer.send({ type: "skip", screen: this.#serializer.serialize() });
    }
    this.#regulate();
  }

  dispose(): void {
    clearTimeout(this.#stallTimer);
    this.#viewers.clear();
    this.#stalled.clear();
    this.#terminal.write("", () => this.#terminal.dispose());
  }

  #regulate(): void {
    const behind = this.#unparsed.full || [...this.#viewers].some((viewer) => viewer.backlog.full);
    if (behind === this.#paused) return;
    this.#paused = behind;
    clearTimeout(this.#stallTimer);
    if (behind) {
      this.source.pause();
      this.#stallTimer = setTimeout(() => this.#leaveStalledViewers(), STALL_MS);
    } else {
      this.source.resume();
    }
  }

  #leaveStalledViewers(): void {
    for (const viewer of this.#viewers) {
      if (!viewer.backlog.full) continue;
      this.#viewers.delete(viewer);
      this.#stalled.add(viewer);
    }
    this.#regulate();
  }
}
