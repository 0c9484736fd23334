import { attempt, UsageError } from "../protocol/errors.ts";
import type { ProviderSummary } from "../protocol/methods/providers.ts";
import { PRESETS } from "../protocol/presets.ts";
import type { ProviderSettings } from "../protocol/settings/providers.ts";
import { expandVariables, variablesIn } from "../settings/variables.ts";
import type { SecretStore } from "../storage/secrets.ts";
import { type Endpoint, normalizeBaseUrl, parseAddress } from "./endpoint.ts";

/** Works out, from a provider's settings, where requests go and which key goes with them. */
export class ProviderDirectory {
  constructor(
    private environment: NodeJS.ProcessEnv,
    private readonly secrets: Pick<SecretStore, "get" | "placeOf">,
  ) {}

  /** A variable that Belay was started with wins over the profile's. */
  addVariables(profile: NodeJS.ProcessEnv): void {
    this.environment = { ...profile, ...this.environment };
  }

  lacksVariable(id: string, settings: ProviderSettings): boolean {
    const lacks = (name: string | undefined) => name !== undefined && !this.environment[name];
    const written = [settings.baseUrl, settings.apiKey, ...Object.values(settings.headers ?? {})];
    return written.flatMap(variablesIn).some(lacks) || (!settings.apiKey && lacks(this.#presetVariable(id, settings)));
  }

  /** The configured providers, then the presets whose key is in the environment. */
  available(configured: Record<string, ProviderSettings>): Map<string, ProviderSettings> {
    const providers = new Map(Object.entries(configured));
    for (const { id, api, baseUrl, keyVariable } of PRESETS) {
      if (keyVariable && this.environment[keyVariable]?.trim() && !providers.has(id))
        providers.set(id, { api, baseUrl });
    }
    return providers;
  }

  async endpoint(id: string, settings: ProviderSettings): Promise<Endpoint> {
    const written = settings.apiKey && expandVariables(this.environment, settings.apiKey, `providers.${id}.apiKey`);
    const apiKey = (written || (await this.#findKey(id, settings)))?.trim();
    if (apiKey && /[^\x20-\x7e]/.test(apiKey)) {
      throw new UsageError(
        `The API key for ${id} holds a line break or another character that no key has. Copy it again.`,
      );
    }
    const headers = Object.entries(settings.headers ?? {}).map(([name, value]) => [
      name,
      expandVariables(this.environment, value, `providers.${id}.headers.${name}`),
    ]);
    const baseUrl = this.baseUrl(id, settings);
    const guessedVersion = settings.api !== "anthropic" && parseAddress(this.#address(id, settings)).pathname === "/";
    return { ...settings, id, baseUrl, guessedVersion, apiKey, headers: Object.fromEntries(headers) };
  }

  /** Reads no key, so listing the providers never asks to unlock the keychain. */
  keySource(id: string, settings: ProviderSettings): ProviderSummary["keySource"] {
    if (settings.apiKey) return variablesIn(settings.apiKey).length > 0 ? "environment" : "settings";
    const name = this.secretName(id, settings);
    if (!name) return "none";
    return this.secrets.placeOf(name) ?? (this.#presetKey(id, settings) ? "environment" : "none");
  }

  /** The address is part of the name, so a stored key is never found for another server. Missing for a broken address. */
  secretName(id: string, settings: ProviderSettings): string | undefined {
    return attempt(() => `provider ${id} ${this.baseUrl(id, settings).replace(/\/v1$/, "")}`);
  }

  baseUrl(id: string, settings: ProviderSettings): string {
    return normalizeBaseUrl(settings.api, this.#address(id, settings));
  }

  #address(id: string, { baseUrl }: ProviderSettings): string {
    return expandVariables(this.environment, baseUrl, `providers.${id}.baseUrl`).trim();
  }

  async #findKey(id: string, settings: ProviderSettings): Promise<string | undefined> {
    const name = this.secretName(id, settings);
    return name && ((await this.secrets.get(name)) ?? this.#presetKey(id, settings));
  }

  #presetKey(id: string, settings: ProviderSettings): string | undefined {
    const variable = this.#presetVariable(id, settings);
    return variable && this.environment[variable];
  }

  #presetVariable(id: string, settings: ProviderSettings): string | undefined {
    const { origin } = new URL(this.baseUrl(id, settings));
    return PRESETS.find((preset) => new URL(preset.baseUrl).origin === origin)?.keyVariable;
  }
}
