import { Menu, type MenuItemConstructorOptions } from "electron";

/** Electron's default menu would take Ctrl+R, Ctrl+W and Ctrl+M from the terminal, and links to its own site. */
export function installMenu(): void {
  const view: MenuItemConstructorOptions = {
    label: "View",
    submenu: [{ role: "resetZoom" }, { role: "zoomIn" }, { role: "zoomOut" }, { role: "togglefullscreen" }],
  };
  const template: MenuItemConstructorOptions[] =
    process.platform === "darwin"
      ? [{ role: "appMenu" }, { role: "editMenu" }, view, { role: "windowMenu" }]
      : [{ role: "fileMenu" }, { role: "editMenu" }, view];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}
