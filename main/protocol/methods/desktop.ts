import * as z from "zod";
import { theme } from "../settings/window.ts";
import { returning } from "./define.ts";

/** Answered by the desktop shell, not by the host. */
export const desktopMethods = {
  /** Empty when the user cancels. */
  "desktop.pickFolders": returning<string[]>().takes(z.object({})),
  /** Asks where, and before it replaces a file. */
  "desktop.saveText": returning().takes(z.object({ fileName: z.string(), text: z.string() })),
  "desktop.openLink": returning().takes(z.object({ url: z.url({ protocol: /^(https?|mailto)$/ }) })),
  /** For the title bar, menus and system dialogs. */
  "desktop.setTheme": returning().takes(z.object({ theme })),
  "desktop.copy": returning().takes(z.object({ text: z.string() })),
  "desktop.paste": returning<string>().takes(z.object({})),
};
