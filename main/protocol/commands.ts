/** The slash commands that the window carries out itself, and what each does. */
export const WINDOW_COMMANDS = {
  new: "Start a new conversation",
  resume: "Find an earlier conversation",
  fork: "Go on in a copy of this conversation",
  undo: "Take back a turn's file changes, its messages, or both",
  ssh: "Manage SSH hosts",
  settings: "Open the settings",
};

export type WindowCommand = keyof typeof WINDOW_COMMANDS;

/** A message that only opens with a path, such as `/usr/bin is missing`, is no command. */
export function parseCommand(text: string): { name: string; argument: string } | undefined {
  const [, name, argument = ""] = /^\/([\p{L}\p{N}_:-]+)(?:\s+(.*))?$/su.exec(text.trimEnd()) ?? [];
  return name ? { name, argument } : undefined;
}
