import type { Terminal } from "@xterm/xterm";
import { Keyboard } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useState, type WheelEvent } from "react";
import { Button } from "../ui/controls.tsx";
import { Footer } from "./ArtifactPager.tsx";
import styles from "./output.module.css";
import { useTerminal } from "./use-terminal.ts";

interface FeedViewProps {
  id: string;
  /** Someone is waiting for the command, so it has a status line. */
  awaited: boolean;
  /** A button for that line. */
  action?: ReactNode;
  waitingForInput: boolean;
  /** Shown when the terminal has nothing to show. */
  fallback: ReactNode;
}

/** A command's terminal, as high as its content. It takes keys and the wheel only after a click. */
export function FeedView({ id, action, awaited, waitingForInput, fallback }: FeedViewProps) {
  const { ref, terminal, status } = useTerminal(id, "command", "Command input");
  const height = useContentHeight(terminal);
  const live = status === "live";
  const waiting = live && waitingForInput;
  if (status === "gone" || (status === "ended" && height === 0)) return fallback;

  // Stopped on their way down, these never reach xterm, and the page does what it always does.
  const keepWheel = (event: WheelEvent) => event.currentTarget.matches(":focus-within") || event.stopPropagation();
  const keepKey = (event: KeyboardEvent) => event.key === "Tab" && event.stopPropagation();
  return (
    <>
      {status === "connecting" && fallback}
      <div className={styles.feed} data-status={status} onWheelCapture={keepWheel} onKeyDownCapture={keepKey}>
        <div ref={ref} style={{ height: height || undefined }} />
      </div>
      {live && awaited && (
        <Footer data-waiting={waiting}>
          <span role="status">
            {waiting && <Keyboard />}
            {waiting ? "Waiting for input" : "Running"}
          </span>
          {waiting && <Button onClick={() => terminal?.focus()}>Type a reply</Button>}
          {action}
        </Footer>
      )}
    </>
  );
}

/** The xterm keeps the size of the PTY, which programs draw by; its unused rows are cut off. */
function useContentHeight(terminal: Terminal | undefined): number | undefined {
  const [height, setHeight] = useState<number>();
  useLayoutEffect(() => {
    const screen = terminal?.element?.querySelector<HTMLElement>(".xterm-screen");
    if (!terminal || !screen) return;
    const measure = () => setHeight((usedRows(terminal) * Number.parseFloat(screen.style.height)) / terminal.rows);
    const listeners = [terminal.onWriteParsed(measure), terminal.onResize(measure), terminal.onRender(measure)];
    return () => {
      for (const listener of listeners) listener.dispose();
    };
  }, [terminal]);
  return height;
}

function usedRows({ buffer: { active }, rows }: Terminal): number {
  if (active.type === "alternate") return rows;
  let used = rows;
  while (used > 0 && !active.getLine(active.baseY + used - 1)?.translateToString(true)) used--;
  // Once it has scrolled, only the cursor's empty row goes, so that the card keeps its height.
  return active.baseY > 0 ? Math.max(used, rows - 1) : used;
}
