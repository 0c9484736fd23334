import { basename } from "node:path";
import { BrowserWindow, clipboard, dialog, nativeTheme, shell, type WebContents } from "electron";
import type { desktopMethods } from "../protocol/methods/desktop.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import { saveAtomically } from "../system/files.ts";
import type { RunAction } from "./actions.ts";
import type { Windows } from "./windows.ts";

export type DesktopHandlers = Handlers<keyof typeof desktopMethods>;

export function desktopHandlers(sender: WebContents, windows: Windows, run: RunAction): DesktopHandlers {
  return {
    "desktop.pickFolders": async () => {
      const window = BrowserWindow.fromWebContents(sender);
      if (!window) return [];
      const picked = await dialog.showOpenDialog(window, {
        title: "Open a project",
        properties: ["openDirectory", "multiSelections", "createDirectory"],
      });
      return picked.filePaths;
    },
    "desktop.saveText": async ({ fileName, text }) => {
      const window = BrowserWindow.fromWebContents(sender);
      if (!window) return;
      const { canceled, filePath } = await dialog.showSaveDialog(window, {
        defaultPath: basename(fileName),
        properties: ["showOverwriteConfirmation", "createDirectory"],
      });
      if (!canceled) await saveAtomically(filePath, text);
    },
    "desktop.openLink": ({ url }) => shell.openExternal(url),
    "desktop.setTheme": ({ theme }) => {
      nativeTheme.themeSource = theme;
    },
    "desktop.run": ({ id }) => run(id),
    "desktop.showMain": ({ place, draft, action }) => {
      windows.showMain(place && { type: "show", place, draft });
      windows.hideQuick();
      if (action) run(action);
    },
    "desktop.fitQuick": ({ conversationId }) => windows.fitQuick(conversationId),
    "desktop.hideQuick": () => windows.hideQuick(),
    "desktop.copy": ({ text }) => clipboard.writeText(text),
    "desktop.paste": () => clipboard.readText(),
  };
}
