import * as z from "zod";
import { ACTION_IDS, type ActionId, isShellAction } from "../actions.ts";
import { theme } from "../settings/window.ts";
import { type Draft, draft } from "./composer.ts";
import { conversationId } from "./conversations.ts";
import { returning } from "./define.ts";

/** The ways back to Belay while its window is closed. */
export interface Reach {
  tray: boolean;
  shortcut: "working" | "taken" | "none";
}

/** Without a conversation, a project that is already in view stays as it is. Null asks for a new one. */
const place = z.object({ project: z.string(), conversationId: conversationId.nullish() });
export type Place = z.infer<typeof place>;

/** What the desktop shell tells a page. */
export type ShellEvent =
  | { type: "show"; place: Place; draft?: Draft }
  | { type: "action"; id: ActionId }
  | { type: "failure"; message: string }
  | { type: "reach"; reach: Reach }
  | { type: "visibility"; visible: boolean }
  /** The user has asked for the quick prompt. */
  | { type: "summoned" };

/** Answered by the desktop shell, not by the host. */
export const desktopMethods = {
  /** Empty when the user cancels. */
  "desktop.pickFolders": returning<string[]>().takes(z.object({})),
  /** Asks where, and before it replaces a file. */
  "desktop.saveText": returning().takes(z.object({ fileName: z.string(), text: z.string() })),
  "desktop.openLink": returning().takes(z.object({ url: z.url({ protocol: /^(https?|mailto)$/ }) })),
  /** For the title bar, menus and system dialogs. */
  "desktop.setTheme": returning().takes(z.object({ theme })),
  "desktop.run": returning().takes(z.object({ id: z.enum(ACTION_IDS.filter(isShellAction)) })),
  /** Brings the main window forward in place of the quick prompt. `draft` is added to the message box there. */
  "desktop.showMain": returning().takes(
    z.object({ place: place.optional(), draft: draft.optional(), action: z.enum(ACTION_IDS).optional() }),
  ),
  /** Names the conversation that the quick prompt holds. Without one it is small. */
  "desktop.fitQuick": returning().takes(z.object({ conversationId: conversationId.nullable() })),
  "desktop.hideQuick": returning().takes(z.object({})),
  "desktop.copy": returning().takes(z.object({ text: z.string() })),
  "desktop.paste": returning<string>().takes(z.object({})),
};
