/** Lines that a terminal keeps above its screen. */
export const SCROLLBACK_LINES = 5000;

export interface TerminalSize {
  cols: number;
  rows: number;
}

export interface TerminalSnapshot extends TerminalSize {
  /** Escape sequences that redraw the screen and its scrollback. */
  screen: string;
  /** Names this subscription in "terminals.acknowledge". */
  viewer: number;
  /** Present when the process has ended. */
  exitCode?: number;
}

export type TerminalEvent =
  | { type: "data"; data: string }
  /** The viewer fell behind: it starts again from `screen`. */
  | { type: "skip"; screen: string }
  | { type: "exit"; exitCode: number };

/** One of the user's own terminals. */
export interface TerminalInfo {
  id: string;
  title: string;
  exitCode?: number;
}
