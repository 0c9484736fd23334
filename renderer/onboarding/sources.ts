import type { ProviderSummary } from "../../main/protocol/methods/providers.ts";
import { PRESETS, type Preset } from "../../main/protocol/presets.ts";

/** Somewhere to get a model from. */
export interface Source extends Preset {
  /** Present when the host can already reach it. */
  ready?: ProviderSummary;
}

/** The user names it, so it has no id yet. */
export const CUSTOM: Source = { id: "", label: "Custom server", api: "openai-chat", baseUrl: "", local: false };

/** Those that are ready come first. */
export function sourcesFor(providers: ProviderSummary[]): Source[] {
  const ready = providers.map((provider) => ({
    local: false,
    ...PRESETS.find(({ id }) => id === provider.id),
    ...provider,
    ready: provider,
  }));
  const others = PRESETS.filter((preset) => !providers.some(({ id }) => id === preset.id));
  return [...ready, ...others, CUSTOM];
}

export function captionOf(source: Source): string {
  if (source.ready) return source.ready.keySource === "environment" ? "Key found" : "Ready";
  if (source === CUSTOM) return "Any address";
  return source.local ? "On this computer" : "Needs a key";
}
