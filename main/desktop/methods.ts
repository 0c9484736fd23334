import { BrowserWindow, clipboard, dialog, nativeTheme, shell, type WebContents } from "electron";
import type { desktopMethods } from "../protocol/methods/desktop.ts";
import type { Handlers } from "../protocol/methods/index.ts";

export function desktopHandlers(sender: WebContents): Handlers<keyof typeof desktopMethods> {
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
    "desktop.openLink": ({ url }) => shell.openExternal(url),
    "desktop.setTheme": ({ theme }) => {
      nativeTheme.themeSource = theme;
    },
    "desktop.copy": ({ text }) => clipboard.writeText(text),
    "desktop.paste": () => clipboard.readText(),
  };
}
