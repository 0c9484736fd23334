import { FitAddon } from "@xterm/addon-fit";
import type { Terminal } from "@xterm/xterm";
import { useEffect, useRef, useState } from "react";
import { appearance } from "../app/preferences.ts";
import { request } from "../host/client.ts";
import { connect, type Status } from "./connection.ts";
import { fontLoaded, openXterm } from "./xterm.ts";

/** A `shell` is the user's, and its PTY follows the view's size. The PTY of a `job` or `command` has a fixed size. */
export type TerminalKind = "shell" | "job" | "command";

/** Shows the host's terminal `id` in the element that gets `ref`. */
export function useTerminal(id: string, kind: TerminalKind, label: string) {
  const ref = useRef<HTMLDivElement>(null);
  const [terminal, setTerminal] = useState<Terminal>();
  const [status, setStatus] = useState<Status>("connecting");

  useEffect(() => {
    const element = ref.current;
    if (!element) return;
    let wanted = true;
    let close: (() => void) | undefined;
    void fontLoaded(element).then(() => {
      if (!wanted) return;
      const shown = show(element, id, kind, setStatus);
      close = shown.close;
      setTerminal(shown.terminal);
    });
    return () => {
      wanted = false;
      close?.();
    };
  }, [id, kind]);

  useEffect(() => terminal?.textarea?.setAttribute("aria-label", label), [terminal, label]);
  return { ref, terminal, status };
}

function show(element: HTMLElement, id: string, kind: TerminalKind, onStatus: (status: Status) => void) {
  const terminal = openXterm(element, {
    convertEol: kind !== "shell",
    cursorInactiveStyle: kind === "shell" ? "outline" : "none",
  });
  const fitter = new FitAddon();
  terminal.loadAddon(fitter);

  function fit() {
    const size = element.clientWidth > 0 && fitter.proposeDimensions();
    if (!size || !(size.cols > 0)) return;
    const rows = kind === "command" ? terminal.rows : size.rows;
    if (size.cols === terminal.cols && rows === terminal.rows) return;
    terminal.resize(size.cols, rows);
    if (kind === "shell") void request("terminals.resize", { id, cols: size.cols, rows });
  }

  const observer = new ResizeObserver(fit);
  const stopRefitting = appearance.subscribe(fit);
  const disconnect = connect(terminal, id, (status) => {
    // Only now: the snapshot had to be drawn at the size that it was taken at.
    observer.observe(element);
    onStatus(status);
  });
  function close() {
    observer.disconnect();
    stopRefitting();
    disconnect();
    terminal.dispose();
  }
  return { terminal, close };
}
