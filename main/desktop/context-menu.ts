import { type BrowserWindow, type ContextMenuParams, clipboard, Menu, type MenuItemConstructorOptions } from "electron";

/** Electron shows nothing on a right click. A part of the page that has its own menu never asks for this one. */
export function offerContextMenu(window: BrowserWindow): void {
  window.webContents.on("context-menu", (_event, clicked) => {
    const items = itemsFor(clicked);
    if (items.length > 0) Menu.buildFromTemplate(items).popup({ window });
  });
}

function itemsFor({ isEditable, editFlags, selectionText, linkURL }: ContextMenuParams): MenuItemConstructorOptions[] {
  if (isEditable) {
    return [
      { role: "cut", enabled: editFlags.canCut },
      { role: "copy", enabled: editFlags.canCopy },
      { role: "paste", enabled: editFlags.canPaste },
      { role: "selectAll" },
    ];
  }
  const items: MenuItemConstructorOptions[] = selectionText ? [{ role: "copy" }] : [];
  if (/^(https?|mailto):/.test(linkURL)) items.push({ label: "Copy link", click: () => clipboard.writeText(linkURL) });
  return items;
}
