import * as z from "zod";
import { approvalSettings } from "./approvals.ts";
import { fileSettings } from "./files.ts";
import { modelRoles, providerId, providerSettings } from "./providers.ts";
import { outputSettings, shellSettings } from "./shell.ts";

export const SETTINGS_VERSION = 1;

export const settingsSchema = z.object({
  version: z.int().max(SETTINGS_VERSION, "This file was written by a newer Belay").default(SETTINGS_VERSION),
  providers: z.record(providerId, providerSettings).default({}),
  modelRoles: modelRoles.prefault({}),
  tools: z.object({ ...approvalSettings, ...outputSettings }).prefault({}),
  ...fileSettings,
  ...shellSettings,
});

export type Settings = z.infer<typeof settingsSchema>;
