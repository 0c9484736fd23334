import { BrowserWindow, nativeTheme } from "electron";
import { appFile } from "../storage/app-files.ts";
import { ORIGIN } from "./pages.ts";

export function openMainWindow(): BrowserWindow {
  const window = new BrowserWindow({
    title: "Belay",
    width: 1280,
    height: 840,
    minWidth: 720,
    minHeight: 480,
    autoHideMenuBar: true,
    // The page's own `--surface`, so that nothing flashes before it paints.
    backgroundColor: nativeTheme.shouldUseDarkColors ? "#17181b" : "#ffffff",
    webPreferences: {
      preload: appFile("dist/preload/index.cjs"),
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
      spellcheck: false,
    },
  });
  // The host holds all state, so a page that crashed comes back whole.
  window.webContents.on("render-process-gone", (_event, { reason }) => {
    if (reason === "crashed" || reason === "oom" || reason === "killed") window.reload();
  });
  void window.loadURL(`${ORIGIN}/index.html`);
  return window;
}
