// A walk through every screen, in legs that each start the app. A leg calls `stop(name, page)` at each screen.
import { approving } from "./approving.ts";
import { settingUp } from "./setting-up.ts";
import { working } from "./working.ts";

export const TOUR = { "setting up": settingUp, approving, working };
