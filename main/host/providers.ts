import { UsageError } from "../protocol/errors.ts";
import type { Handlers } from "../protocol/methods/index.ts";
import type { ModelInfo, ProviderSummary, providerMethods } from "../protocol/methods/providers.ts";
import { HIDDEN } from "../protocol/methods/settings.ts";
import { PRESETS } from "../protocol/presets.ts";
import type { ProviderSettings } from "../protocol/settings/providers.ts";
import { ProviderDirectory } from "../providers/directory.ts";
import type { Endpoint } from "../providers/endpoint.ts";
import { loadProvider } from "../providers/load.ts";
import { factsOf } from "../providers/model-facts.ts";
import { type Model, type Provider, ProviderError } from "../providers/provider.ts";
import { variablesIn } from "../settings/variables.ts";
import { hideKeysInAddress } from "../storage/key-filter.ts";
import { ListedWindows } from "../storage/listed-windows.ts";
import { CREDENTIAL_FIELD } from "../system/credential-names.ts";
import type { HostContext } from "./feature.ts";

type Draft = Pick<ProviderSettings, "api" | "baseUrl" | "apiKey"> & { id: string };

const CONNECTION_KEYS = ["api", "baseUrl", "apiKey", "headers"] as const;
const LIST_SECONDS = 20;

export function createProviders(context: HostContext) {
  const directory = new ProviderDirectory(context.environment, context.secrets);
  // Only the user's own settings count: a project must not be able to send keys or code elsewhere.
  const available = () => directory.available(context.settings.get().providers);
  /** Kept while the settings stay the same, for their open connections and encoded history. */
  const loaded = new Map<string, { fingerprint: string; provider: Provider }>();
  let profileRead: Promise<void> | undefined;

  /** A launch from the desktop has none of the keys that the user exports in their shell profile. */
  function addProfile(variables: Promise<NodeJS.ProcessEnv>): void {
    profileRead = variables.then((profile) => {
      directory.addVariables(profile);
      announceChange();
    });
  }

  /** A profile can take seconds, so only a provider that misses something waits for it. */
  async function endpointOf(id: string, settings: ProviderSettings | undefined): Promise<Endpoint> {
    if (!settings || directory.lacksVariable(id, settings)) await profileRead;
    return directory.endpoint(id, settings ?? settingsOf(id));
  }

  const listedWindows = new ListedWindows(context.home);

  function settingsOf(id: string): ProviderSettings {
    const settings = available().get(id);
    if (!settings) throw unknownProvider(id, [...available().keys()]);
    return settings;
  }

  async function providerFor(id: string): Promise<Provider> {
    const endpoint = await endpointOf(id, available().get(id));
    const fingerprint = JSON.stringify(endpoint);
    const known = loaded.get(id);
    if (known?.fingerprint === fingerprint) return known.provider;
    const provider = await loadProvider(endpoint);
    loaded.set(id, { fingerprint, provider });
    return provider;
  }

  async function resolveModel(ref: string): Promise<Model> {
    const [providerId, id] = splitRef(ref);
    const provider = await providerFor(providerId);
    const settings = settingsOf(providerId);
    const own = { contextWindow: listedWindows.get(ref), ...settings.models?.[id] };
    const facts = await factsOf(directory.baseUrl(providerId, settings), id, own);
    return { ref, id, provider, takesImages: own.images ?? true, ...facts };
  }

  function summarize([id, settings]: [string, ProviderSettings]): ProviderSummary {
    const label = PRESETS.find((preset) => preset.id === id)?.label ?? id;
    return {
      id,
      label,
      api: settings.api,
      baseUrl: hideKeysInAddress(settings.baseUrl),
      keySource: directory.keySource(id, settings),
    };
  }

  /** A draft keeps the provider's other settings, but its key and headers only if it names the same server. */
  function applyDraft({ id, api, baseUrl, apiKey }: Draft): ProviderSettings {
    const before = available().get(id);
    const address = before && hideKeysInAddress(before.baseUrl) === baseUrl.trim() ? before.baseUrl : baseUrl.trim();
    if (address.includes(HIDDEN)) throw new UsageError("The key in the base URL is hidden. Type it again.");
    const after = { ...before, api, baseUrl: address };
    const moved = before && directory.secretName(id, before) !== directory.secretName(id, after);
    return {
      ...after,
      ...(moved && { apiKey: undefined, headers: undefined }),
      ...(apiKey?.trim() && { apiKey: apiKey.trim() }),
    };
  }

  async function save(draft: Draft): Promise<void> {
    const { id } = draft;
    const before = available().get(id);
    const after = applyDraft(draft);
    directory.baseUrl(id, after);
    const [oldSecret, secret] = [before, after].map((settings) => settings && directory.secretName(id, settings));
    const typedKey = variablesIn(draft.apiKey).length === 0 && draft.apiKey?.trim();
    if (typedKey && secret) await context.secrets.set(secret, typedKey);
    const written = typedKey ? { ...after, apiKey: undefined } : after;
    await context.settings.edit(() => CONNECTION_KEYS.map((key) => [["providers", id, key], written[key]]));
    if (oldSecret && oldSecret !== secret) await context.secrets.delete(oldSecret);
    announceChange();
  }

  function announceChange(): void {
    context.announce({ type: "stale", method: "settings.get" });
    context.announce({ type: "stale", method: "providers.list" });
    context.announce({ type: "stale", method: "conversations.defaults" });
  }

  const methods: Handlers<keyof typeof providerMethods> = {
    "providers.list": () => [...available()].map(summarize),
    "providers.models": async ({ id }) => listedWindows.remember(id, await listModels(id, await providerFor(id))),
    "providers.test": async (draft) =>
      listedWindows.remember(
        draft.id,
        await listModels(draft.id, await loadProvider(await endpointOf(draft.id, applyDraft(draft)))),
      ),
    "providers.save": save,
    async "providers.remove"({ id }) {
      const secret = directory.secretName(id, settingsOf(id));
      await context.settings.set(["providers", id], undefined);
      if (secret) await context.secrets.delete(secret);
      announceChange();
    },
    async "providers.setDefaultModel"({ model }) {
      settingsOf(splitRef(model)[0]);
      await context.settings.set(["modelRoles", "default"], model);
      announceChange();
    },
  };

  /** The environment variables that hold providers' keys, which shells leave out. */
  function keyVariables(): string[] {
    const written = Object.values(context.settings.get().providers).flatMap(({ apiKey, headers = {} }) => {
      const credentials = Object.keys(headers).filter((name) => CREDENTIAL_FIELD.test(name));
      return [apiKey, ...credentials.map((name) => headers[name])];
    });
    return [...new Set([...PRESETS.flatMap((preset) => preset.keyVariable ?? []), ...written.flatMap(variablesIn)])];
  }

  return { methods, resolveModel, keyVariables, addProfile };
}

function splitRef(ref: string): [provider: string, model: string] {
  const [provider, ...rest] = ref.split("/");
  const model = rest.join("/");
  if (!provider || !model) throw new UsageError(`Write the model "${ref}" as PROVIDER/ID.`);
  return [provider, model];
}

function unknownProvider(id: string, known: string[]): UsageError {
  const variable = PRESETS.find((preset) => preset.id === id)?.keyVariable;
  const remedy = `${variable ? `Set ${variable}, or add` : "Add"} it under providers in config.yml.`;
  const others = known.length > 0 ? ` These are set up: ${known.join(", ")}.` : "";
  return new UsageError(`The provider "${id}" is not set up. ${remedy}${others}`);
}

async function listModels(id: string, provider: Provider): Promise<ModelInfo[]> {
  const signal = AbortSignal.timeout(LIST_SECONDS * 1000);
  try {
    return await provider.listModels(signal);
  } catch (error) {
    if (!signal.aborted) throw error;
    throw new ProviderError(`${id} did not answer in ${LIST_SECONDS} seconds. Check its base URL.`, "transient");
  }
}
