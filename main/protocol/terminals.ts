export interface TerminalSnapshot {
  /** Escape sequences that redraw the screen and its scrollback. */
  screen: string;
}

export type TerminalEvent = { type: "data"; data: string } | { type: "exit"; exitCode: number };
