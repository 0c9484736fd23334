import type { Terminal } from "@xterm/xterm";
import type { TerminalEvent, TerminalSnapshot } from "../../main/protocol/terminals.ts";
import { request, subscribe } from "../host/client.ts";

const ESCAPE = "\x1b";
const RESET = "\x1bc";
const HIDE_CURSOR = "\x1b[?25l";

export type Status = "connecting" | "live" | "ended" | "gone";

/** Joins an xterm to one of the host's terminals. Returns the function that parts them. */
export function connect(terminal: Terminal, id: string, onStatus: (status: Status) => void): () => void {
  let viewer = 0;
  let replaying = false;
  let connected = true;

  function replay(screen: string) {
    terminal.write(RESET, () => {
      replaying = true;
    });
    terminal.write(screen, () => {
      replaying = false;
    });
  }

  function report(status: Status) {
    terminal.write(status === "ended" ? HIDE_CURSOR : "", () => connected && onStatus(status));
  }

  function onSnapshot(snapshot: TerminalSnapshot) {
    viewer = snapshot.viewer;
    terminal.resize(snapshot.cols, snapshot.rows);
    replay(snapshot.screen);
    report(snapshot.exitCode === undefined ? "live" : "ended");
  }

  function onEvents(events: TerminalEvent[]) {
    let characters = 0;
    for (const event of events) {
      if (event.type === "exit") {
        report("ended");
      } else if (event.type === "skip") {
        characters += event.screen.length;
        replay(event.screen);
      } else {
        characters += event.data.length;
        terminal.write(event.data);
      }
    }
    terminal.write("", () => void request("terminals.acknowledge", { id, viewer, characters }));
  }

  const typing = terminal.onData((data) => {
    // xterm answers the questions in old output too, and each answer starts with Escape. Nobody is waiting for them.
    if (!(replaying && data.startsWith(ESCAPE))) void request("terminals.write", { id, data });
  });
  const unsubscribe = subscribe("terminal", id, { onSnapshot, onEvents, onError: () => report("gone") });
  return () => {
    connected = false;
    typing.dispose();
    unsubscribe();
  };
}
