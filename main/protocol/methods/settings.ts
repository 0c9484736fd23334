import * as z from "zod";
import { returning } from "./define.ts";

export interface SettingsProblem {
  file: string;
  /** Names the line and the key where there is one. */
  message: string;
  /** The file cannot be used, so no turn starts until it is mended. */
  fatal: boolean;
}

export const settingsMethods = {
  "settings.problems": returning<SettingsProblem[]>().takes(z.object({ project: z.string().optional() })),
};
