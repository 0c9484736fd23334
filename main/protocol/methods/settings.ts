import * as z from "zod";
import type { Settings } from "../settings/index.ts";
import { returning } from "./define.ts";

export interface SettingsProblem {
  file: string;
  /** Names the line and the key where there is one. */
  message: string;
  /** The file cannot be used, so no turn starts until it is mended. */
  fatal: boolean;
}

/** Stands in a `SettingsView` for a secret that is written in the file. */
export const HIDDEN = "••••••••";

/** The user's own settings, without their secrets. */
export interface SettingsView {
  file: string;
  values: Settings;
  /** The environment variable that decides a key, by the key's dotted path. */
  overrides: Record<string, string>;
}

const path = z.array(z.string().min(1)).min(1).max(16);

export const settingsMethods = {
  "settings.get": returning<SettingsView>().takes(z.object({})),
  /** Saves one key of config.yml. Without a value, it goes back to its default. */
  "settings.set": returning().takes(z.object({ path, value: z.json().optional() })),
  /** Adds, replaces or removes one item of a list, and leaves the others as the file has them at that moment. */
  "settings.changeList": returning().takes(z.object({ path, remove: z.json().optional(), add: z.json().optional() })),
  /** Whether a secret was typed into the app for this key. */
  "settings.secretPlace": returning<KeyPlace | null>().takes(z.object({ path })),
  /** Stores a secret under the key's dotted path, in place of any in config.yml. Without a value, removes both. */
  "settings.setSecret": returning().takes(z.object({ path, value: z.string().trim().min(1).optional() })),
  /** What this launch took over from older settings. */
  "settings.notice": returning<string | null>().takes(z.object({})),
  "settings.dismissNotice": returning().takes(z.object({})),
  "settings.problems": returning<SettingsProblem[]>().takes(z.object({ project: z.string().optional() })),
};

/** Where a key that was typed into the app is kept. */
export type KeyPlace = "keychain" | "file";
