export interface Action {
  title: string;
  /** The default, which the `keys` setting replaces. Empty for none. */
  chord: string;
  /** Heard only by the control that it belongs to, so a key without a modifier will do. */
  local?: true | "review";
  /** Carried out by the desktop shell, so it needs no page and works over a dialog. */
  shell?: true;
}

const PLACES = [1, 2, 3, 4, 5, 6, 7, 8, 9] as const;

export const JUMP_ACTIONS = PLACES.map((place) => `conversation${place}` as const);

const JUMPS = Object.fromEntries(
  JUMP_ACTIONS.map((id, index) => [id, { title: `Go to conversation ${index + 1}`, chord: `Mod+${index + 1}` }]),
) as Record<(typeof JUMP_ACTIONS)[number], Action>;

const inReview = (title: string, chord: string): Action => ({ title, chord, local: "review" });

const REVIEW = {
  nextHunk: inReview("Next change", "J"),
  previousHunk: inReview("Previous change", "K"),
  nextFile: inReview("Next file", "N"),
  previousFile: inReview("Previous file", "P"),
  nextLine: inReview("Next line", "Down"),
  previousLine: inReview("Previous line", "Up"),
  nextPage: inReview("A page down", "PageDown"),
  previousPage: inReview("A page up", "PageUp"),
  openInEditor: inReview("Open the line in the editor", "E"),
  comment: inReview("Comment on the line", "C"),
  keepHunk: inReview("Keep the change", "Y"),
  revertHunk: inReview("Revert the change", "X"),
  revertFile: inReview("Revert the file", "Shift+X"),
  undoRevert: inReview("Undo the last revert", "U"),
  pickHunk: inReview("Pick the change for the commit", "S"),
  pickFile: inReview("Pick the file for the commit", "Shift+S"),
  markViewed: inReview("Mark the file as viewed", "V"),
  unfoldFile: inReview("Fold or unfold a lock file", "O"),
  toggleWhitespace: inReview("Hide or show whitespace changes", "W"),
};

const TABLE = {
  send: { title: "Send the message", chord: "Enter", local: true },
  newline: { title: "Start a new line", chord: "Shift+Enter", local: true },
  queue: { title: "Queue the message for after this turn", chord: "Alt+Enter", local: true },
  previousPrompt: { title: "Recall the queued or previous prompt", chord: "Up", local: true },
  nextPrompt: { title: "Recall the next prompt", chord: "Down", local: true },
  searchPrompts: { title: "Search earlier prompts", chord: "Ctrl+R", local: true },
  stop: { title: "Stop the turn, or twice to undo one", chord: "Escape", local: true },
  goToApproval: { title: "Go to the waiting approval", chord: "Mod+Shift+A" },
  undoTurn: { title: "Undo a turn", chord: "" },
  redoTurn: { title: "Redo what was undone", chord: "" },
  newConversation: { title: "New conversation", chord: "Mod+N" },
  closeConversation: { title: "Close the conversation", chord: "Mod+W" },
  nextConversation: { title: "Next conversation", chord: "Ctrl+Tab" },
  previousConversation: { title: "Previous conversation", chord: "Ctrl+Shift+Tab" },
  nextWaiting: { title: "Go to the next thing that waits for me", chord: "Mod+Shift+J" },
  find: { title: "Find in this conversation", chord: "Mod+F" },
  searchConversations: { title: "Search all conversations", chord: "Mod+Shift+F" },
  renameConversation: { title: "Rename the conversation", chord: "F2" },
  pinConversation: { title: "Pin or unpin the conversation", chord: "" },
  archiveConversation: { title: "Archive or unarchive the conversation", chord: "" },
  exportConversation: { title: "Export the conversation as Markdown", chord: "" },
  deleteConversation: { title: "Delete the conversation", chord: "" },
  mergeWorktree: { title: "Merge the worktree back", chord: "" },
  findFile: { title: "Find a file", chord: "Mod+P" },
  pickMode: { title: "Choose the approval mode", chord: "Mod+Shift+M" },
  pickModel: { title: "Choose the model", chord: "Mod+Shift+I" },
  openFolder: { title: "Open folder", chord: "Mod+O" },
  toggleSidebar: { title: "Show or hide the sidebar", chord: "Mod+B" },
  toggleTerminal: { title: "Show or hide the terminal", chord: "Ctrl+`" },
  toggleChanges: { title: "Show or hide the changes", chord: "Mod+Shift+D" },
  openCommit: { title: "Commit the changes", chord: "Mod+Shift+K" },
  sendComments: { title: "Send the review comments", chord: "Mod+Shift+Enter" },
  openSettings: { title: "Settings", chord: "Mod+," },
  showKeys: { title: "Keyboard shortcuts", chord: "Mod+/" },
  openPalette: { title: "Command palette", chord: "Mod+K" },
  quickPrompt: { title: "Quick prompt, from any app", chord: "Mod+Shift+Space", shell: true },
  moveToMain: { title: "Move the quick prompt's conversation to the main window", chord: "Mod+Shift+O" },
  zoomIn: { title: "Zoom in", chord: "Mod+=", shell: true },
  zoomOut: { title: "Zoom out", chord: "Mod+-", shell: true },
  resetZoom: { title: "Actual size", chord: "Mod+0", shell: true },
  showLog: { title: "Show the log file", chord: "", shell: true },
  quit: { title: "Quit Belay", chord: "Mod+Q", shell: true },
  ...JUMPS,
  ...REVIEW,
} satisfies Record<string, Action>;

export type ActionId = keyof typeof TABLE;

/** All that the window can do from the keyboard. */
export const ACTIONS: Record<ActionId, Action> = TABLE;
export const ACTION_IDS = Object.keys(TABLE) as ActionId[];

export type ShellActionId = { [Id in ActionId]: (typeof TABLE)[Id] extends { shell: true } ? Id : never }[ActionId];

export function isShellAction(id: ActionId): id is ShellActionId {
  return ACTIONS[id].shell === true;
}

export function byAction<Value>(valueFor: (action: Action) => Value): Record<ActionId, Value> {
  return Object.fromEntries(ACTION_IDS.map((id) => [id, valueFor(ACTIONS[id])])) as Record<ActionId, Value>;
}
