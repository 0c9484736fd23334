import { Menu, type MenuItemConstructorOptions } from "electron";
import { ACTION_IDS, ACTIONS, type ActionId, JUMP_ACTIONS } from "../protocol/actions.ts";
import type { RunAction } from "./actions.ts";
import { acceleratorOf } from "./shortcut.ts";

const ON_MAC = process.platform === "darwin";
const LINE = { type: "separator" } as const;

type Item = ActionId | MenuItemConstructorOptions;

const APP: Item[] = [
  { role: "about" },
  LINE,
  "openSettings",
  LINE,
  { role: "services" },
  LINE,
  { role: "hide" },
  { role: "hideOthers" },
  { role: "unhide" },
  LINE,
  "quit",
];
const FILE: Item[] = ["newConversation", "openFolder", "quickPrompt"];
const VIEW: Item[] = [
  "openPalette",
  LINE,
  "toggleSidebar",
  "toggleChanges",
  "toggleTerminal",
  LINE,
  "zoomIn",
  "zoomOut",
  "resetZoom",
  { role: "togglefullscreen" },
];
const HELP: Item[] = ["showKeys", "showLog"];
const GO: Item[] = [
  "nextConversation",
  "previousConversation",
  LINE,
  "nextWaiting",
  "goToApproval",
  LINE,
  "findFile",
  "searchConversations",
];
const PLACED: Item[] = [...APP, ...FILE, ...VIEW, ...GO, ...HELP, ...JUMP_ACTIONS, "moveToMain"];
/** All the rest, so that a new action is in the menus from the start. */
const CONVERSATION = ACTION_IDS.filter((id) => !ACTIONS[id].local && !PLACED.includes(id));

/** Electron's default menu would take Ctrl+R, Ctrl+W and Ctrl+M from the terminal, and links to its own site. */
export function installMenu(keys: Record<ActionId, string>, run: RunAction): void {
  function itemFor(item: Item): MenuItemConstructorOptions {
    if (typeof item !== "string") return item;
    // The page hears the keys itself, and knows when a terminal or a dialog should have them.
    const keysShown = { accelerator: acceleratorOf(keys[item]), registerAccelerator: false };
    return { id: item, label: ACTIONS[item].title, ...keysShown, click: () => run(item) };
  }
  const menu = (label: string, items: Item[]) => ({ label, submenu: items.map(itemFor) });
  const shared = [
    { role: "editMenu" } as const,
    menu("&View", VIEW),
    menu("&Go", GO),
    menu("&Conversation", CONVERSATION),
  ];
  const template: MenuItemConstructorOptions[] = ON_MAC
    ? [
        menu("Belay", APP),
        menu("File", FILE),
        ...shared,
        { role: "windowMenu" },
        { ...menu("Help", HELP), role: "help" },
      ]
    : [
        menu("&File", [...FILE, LINE, "openSettings", LINE, "quit"]),
        ...shared,
        menu("&Help", [...HELP, { role: "about" }]),
      ];
  Menu.setApplicationMenu(Menu.buildFromTemplate(template));
}
