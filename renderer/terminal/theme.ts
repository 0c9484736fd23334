import "../highlight/palette.css";
import type { ITheme } from "@xterm/xterm";

const faded = (token: string, percent: number) => `color-mix(in srgb, var(${token}) ${percent}%, transparent)`;

const COLOURS = {
  background: "var(--terminal-background)",
  foreground: "var(--text)",
  cursor: "var(--accent)",
  cursorAccent: "var(--on-accent)",
  selectionBackground: faded("--accent", 30),
  scrollbarSliderBackground: faded("--text", 16),
  scrollbarSliderHoverBackground: faded("--text", 28),
  scrollbarSliderActiveBackground: faded("--text", 36),
  overviewRulerBorder: "var(--terminal-background)",
  black: "light-dark(var(--text), var(--border-strong))",
  red: "var(--danger)",
  green: "var(--success)",
  yellow: "var(--warning)",
  blue: "var(--blue)",
  magenta: "var(--purple)",
  cyan: "var(--accent)",
  white: "light-dark(var(--border-strong), var(--text-muted))",
  brightBlack: "var(--text-faint)",
  brightRed: "var(--danger)",
  brightGreen: "var(--success)",
  brightYellow: "var(--warning)",
  brightBlue: "var(--blue)",
  brightMagenta: "var(--purple)",
  brightCyan: "var(--accent-hover)",
  brightWhite: "light-dark(var(--surface), var(--text))",
} satisfies ITheme;

/** xterm wants plain colours, so the tokens are resolved as they stand at `element` now. */
export function themeAt(element: HTMLElement): ITheme {
  const probe = element.appendChild(document.createElement("span"));
  const entries = Object.entries(COLOURS).map(([name, colour]) => {
    probe.style.color = colour;
    return [name, asRgba(getComputedStyle(probe).color)];
  });
  probe.remove();
  return Object.fromEntries(entries);
}

/** A mixed colour computes to `color(srgb …)`, which xterm cannot read when it is translucent. */
function asRgba(colour: string): string {
  if (!colour.startsWith("color(")) return colour;
  const [red, green, blue, alpha = 1] = (colour.match(/[\d.]+/g) ?? []).map(Number);
  return `rgba(${[red, green, blue].map((part = 0) => Math.round(part * 255)).join(", ")}, ${alpha})`;
}
