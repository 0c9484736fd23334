import { shell } from "electron";
import { type ActionId, isShellAction, type ShellActionId } from "../protocol/actions.ts";
import type { Log } from "./log.ts";
import type { Windows } from "./windows.ts";

export type RunAction = (id: ActionId) => void;

const ZOOM = { step: 0.5, least: -3, most: 5 };

/** Carries out the shell's own actions, and hands the others to the page that the user is at. */
export function actionRunner(windows: Windows, log: Log, quit: () => void): RunAction {
  // Both pages have one origin, and so one zoom.
  function zoom(change: (level: number) => number): void {
    const page = (windows.main ?? windows.quick)?.window.webContents;
    page?.setZoomLevel(Math.min(ZOOM.most, Math.max(ZOOM.least, change(page.getZoomLevel()))));
  }

  const own: Record<ShellActionId, () => void> = {
    quickPrompt: () => windows.toggleQuick(),
    zoomIn: () => zoom((level) => level + ZOOM.step),
    zoomOut: () => zoom((level) => level - ZOOM.step),
    resetZoom: () => zoom(() => 0),
    showLog: () => shell.showItemInFolder(log.path),
    quit,
  };
  return (id) => {
    const { quick } = windows;
    if (isShellAction(id)) own[id]();
    else if (quick?.window.isVisible() && quick.window.isFocused()) quick.tell({ type: "action", id });
    else windows.showMain({ type: "action", id });
  };
}
