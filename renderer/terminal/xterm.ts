import { appearance } from "../app/preferences.ts";
import "@xterm/xterm/css/xterm.css";
import { WebLinksAddon } from "@xterm/addon-web-links";
import { type ILinkHandler, type ITerminalOptions, Terminal } from "@xterm/xterm";
import { SCROLLBACK_LINES } from "../../main/protocol/terminals.ts";
import { request } from "../host/client.ts";
import { webAddress } from "../markdown/Link.tsx";
import { showError } from "../ui/toasts.tsx";
import { copySelection, paste, shortcutOf } from "./clipboard.ts";
import { fileLinks } from "./file-links.ts";
import { themeAt } from "./theme.ts";

const CLIPBOARD_KEYS = new Map([
  ["c", copySelection],
  ["v", paste],
]);

/** xterm measures its cells once, so the font must be there first. */
export function fontLoaded(element: HTMLElement): Promise<unknown> {
  const { fontSize, fontFamily } = getComputedStyle(element);
  return document.fonts.load(`${fontSize} ${fontFamily}`);
}

/** An xterm with Belay's look, links and clipboard keys. Disposing of it undoes all of this. */
export function openXterm(element: HTMLElement, options: ITerminalOptions): Terminal {
  const { fontSize, fontFamily } = getComputedStyle(element);
  const links = linksIn(element);
  const terminal = new Terminal({
    fontFamily,
    fontSize: Number.parseFloat(fontSize),
    lineHeight: 1.15,
    fontWeightBold: 600,
    minimumContrastRatio: 4.5,
    scrollback: SCROLLBACK_LINES,
    overviewRuler: { width: 8 },
    theme: themeAt(element),
    linkHandler: links,
    // The search addon's highlights need it.
    allowProposedApi: true,
    ...options,
  });
  terminal.loadAddon(new WebLinksAddon(links.activate, links));
  terminal.registerLinkProvider(fileLinks(terminal, { hover: links.hover, leave: links.leave }));
  terminal.open(element);
  // xterm hides its rows from screen readers, in favour of a mode that redraws everything twice.
  element.querySelector(".xterm-rows")?.removeAttribute("aria-hidden");

  const listening = new AbortController();
  const { signal } = listening;
  terminal.loadAddon({ activate() {}, dispose: () => listening.abort() });
  const retheme = () => {
    terminal.options.theme = themeAt(element);
    terminal.options.fontSize = Number.parseFloat(getComputedStyle(element).fontSize);
  };
  signal.addEventListener("abort", appearance.subscribe(retheme));
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", retheme, { signal });
  element.addEventListener("keydown", (event) => onClipboardKey(terminal, event), { capture: true, signal });
  return terminal;
}

function onClipboardKey(terminal: Terminal, event: KeyboardEvent): void {
  const action = CLIPBOARD_KEYS.get(shortcutOf(event) ?? "");
  if (!action) return;
  event.preventDefault();
  event.stopPropagation();
  void action(terminal);
}

/** A plain click only focuses or selects. The tooltip has the real address, which a program can hide behind any text. */
function linksIn(element: HTMLElement) {
  return {
    activate(event: MouseEvent, address: string) {
      const url = webAddress(address);
      if (url && (event.ctrlKey || event.metaKey)) request("desktop.openLink", { url }).catch(showError);
    },
    hover(_: MouseEvent, address: string) {
      element.title = `${webAddress(address) ?? address}\n${window.belay.platform === "darwin" ? "⌘" : "Ctrl"}-click to open`;
    },
    leave() {
      element.title = "";
    },
  } satisfies ILinkHandler;
}
