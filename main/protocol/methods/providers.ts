import * as z from "zod";
import { modelRef, type ProviderSettings, providerId, providerSettings } from "../settings/providers.ts";
import { returning } from "./define.ts";
import type { KeyPlace } from "./settings.ts";

/** A provider that is set up. Its key never leaves the host. */
export interface ProviderSummary extends Pick<ProviderSettings, "api" | "baseUrl"> {
  id: string;
  label: string;
  keySource: "environment" | "settings" | KeyPlace | "none";
}

export interface ModelInfo {
  id: string;
  label?: string;
  contextWindow?: number;
}

const draft = providerSettings.pick({ api: true, baseUrl: true, apiKey: true }).extend({ id: providerId });

export const providerMethods = {
  "providers.list": returning<ProviderSummary[]>().takes(z.object({})),
  /** Asks a provider that is set up for its models. */
  "providers.models": returning<ModelInfo[]>().takes(z.object({ id: providerId })),
  /** Asks a server for its models with these details, and saves nothing. */
  "providers.test": returning<ModelInfo[]>().takes(draft),
  "providers.save": returning().takes(draft),
  /** Takes it out of config.yml, and deletes its stored key. */
  "providers.remove": returning().takes(z.object({ id: providerId })),
  "providers.setDefaultModel": returning().takes(z.object({ model: modelRef })),
};
