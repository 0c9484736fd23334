export interface Action {
  title: string;
  /** The default, which the `keys` setting replaces. Empty for none. */
  chord: string;
  /** Heard only by the control that it belongs to, so a key without a modifier will do. */
  local?: true;
}

const TABLE = {
  send: { title: "Send the message", chord: "Enter", local: true },
  newline: { title: "Start a new line", chord: "Shift+Enter", local: true },
  queue: { title: "Queue the message for after this turn", chord: "Alt+Enter", local: true },
  stop: { title: "Stop the turn", chord: "Escape", local: true },
  goToApproval: { title: "Go to the waiting approval", chord: "Mod+Shift+A" },
  newConversation: { title: "New conversation", chord: "Mod+N" },
  openFolder: { title: "Open folder", chord: "Mod+O" },
  toggleSidebar: { title: "Show or hide the sidebar", chord: "Mod+B" },
  toggleTerminal: { title: "Show or hide the terminal", chord: "Ctrl+`" },
  openSettings: { title: "Settings", chord: "Mod+," },
  showKeys: { title: "Keyboard shortcuts", chord: "Mod+/" },
} satisfies Record<string, Action>;

export type ActionId = keyof typeof TABLE;

/** All that the window can do from the keyboard. */
export const ACTIONS: Record<ActionId, Action> = TABLE;
export const ACTION_IDS = Object.keys(TABLE) as ActionId[];

export function byAction<Value>(valueFor: (action: Action) => Value): Record<ActionId, Value> {
  return Object.fromEntries(ACTION_IDS.map((id) => [id, valueFor(ACTIONS[id])])) as Record<ActionId, Value>;
}
