import * as z from "zod";
import { agentSettings } from "./agent.ts";
import { approvalSettings } from "./approvals.ts";
import { evalSettings } from "./eval.ts";
import { rootField } from "./fields.ts";
import { fileSettings } from "./files.ts";
import { memorySettings } from "./memory.ts";
import { modelRoles, providerId, providerSettings } from "./providers.ts";
import { outputSettings, shellSettings } from "./shell.ts";
import { sshSettings } from "./ssh.ts";
import { windowSettings } from "./window.ts";
import { worktreeSettings } from "./worktrees.ts";

const SETTINGS_VERSION = 1;

/** What "Always allow" and a new worktree save, by the project's real path. */
const savedForProject = z.object({
  tools: z.object(approvalSettings).omit({ approvalMode: true }).prefault({}),
  worktree: worktreeSettings.optional(),
});

export const settingsSchema = z.object({
  version: z
    .int()
    .max(SETTINGS_VERSION, "This file was written by a newer Belay")
    .default(SETTINGS_VERSION)
    .describe("The version of this format"),
  providers: z.record(providerId, providerSettings).default({}).describe("Model servers, by a name of your choice"),
  modelRoles: modelRoles.prefault({}),
  tools: z.object({ ...approvalSettings, ...outputSettings }).prefault({}),
  projects: z
    .record(z.string(), savedForProject)
    .default({})
    .describe("Rules saved from approvals, and worktree choices, by the project's real path"),
  ...agentSettings,
  ...evalSettings,
  ...fileSettings,
  ...memorySettings,
  ...shellSettings,
  ...windowSettings,
  ...sshSettings,
});

export const settingsRoot = rootField(settingsSchema);

export type Settings = z.infer<typeof settingsSchema>;
