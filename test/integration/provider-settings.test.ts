// biome-ignore-all lint/suspicious/noTemplateCurlyInString: settings name variables this way
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createProviders } from "../../main/host/providers.ts";
import { UsageError } from "../../main/protocol/errors.ts";
import { normalizeBaseUrl } from "../../main/providers/endpoint.ts";
import { SettingsStore } from "../../main/settings/store.ts";
import { SecretStore } from "../../main/storage/secrets.ts";
import { tempFolder } from "../support/folders.ts";
import { KEY } from "../support/model/client.ts";
import { startModel } from "../support/model/index.ts";

function setUp(config = "", environment = {}) {
  const home = tempFolder({ "config.yml": config });
  const events = [];
  const context = {
    home,
    environment,
    interactive: true,
    settings: new SettingsStore(home, {}),
    secrets: new SecretStore(home, { BELAY_KEYCHAIN: "off" }),
  };
  const providers = createProviders({ ...context, announce: (event) => events.push(event) });
  return { ...providers, events, file: (name: string) => readFileSync(join(home, name), "utf8") };
}

async function keyedServer() {
  const model = await startModel([], { apiKey: KEY });
  onTestFinished(model.close);
  return { id: "mine", api: "openai-chat", baseUrl: model.url } as const;
}

test("a key in the environment makes its preset available, but not for another address", async () => {
  const config = "providers: { openai: { api: openai-chat, baseUrl: 'http://127.0.0.1:1/v1' } }";
  const { methods, resolveModel } = setUp(config, { ANTHROPIC_API_KEY: KEY, OPENAI_API_KEY: KEY, GEMINI_API_KEY: "" });
  expect(await methods["providers.list"]({})).toMatchObject([
    { id: "openai", keySource: "none" },
    { id: "anthropic", label: "Anthropic", keySource: "environment" },
  ]);
  expect(await resolveModel("anthropic/a/b")).toMatchObject({ ref: "anthropic/a/b", id: "a/b", takesImages: true });
});

test("a typed key is tested without saving, then stored outside the settings", async () => {
  const draft = await keyedServer();
  const { methods, file, events } = setUp("# Mine\n");
  expect(await methods["providers.test"]({ ...draft, apiKey: ` ${KEY}\n` })).toMatchObject([{ id: "scripted" }]);
  expect(file("config.yml")).toBe("# Mine\n");
  await methods["providers.save"]({ ...draft, apiKey: KEY });
  await methods["providers.setDefaultModel"]({ model: "mine/scripted" });
  const list = await methods["providers.list"]({});
  expect(list).toMatchObject([{ id: "mine", keySource: "file" }]);
  expect(JSON.stringify(list) + file("config.yml")).not.toContain(KEY);
  expect(file("config.yml")).toMatch(/# Mine.*default: mine\/scripted/s);
  expect(await methods["providers.models"]({ id: "mine" })).toHaveLength(1);
  expect(await methods["providers.test"]({ ...draft, baseUrl: `${draft.baseUrl}/` })).toHaveLength(1);
  expect(events).toContainEqual({ type: "stale", method: "providers.list" });
});

test.each([KEY, "${MY_KEY}"])("the key %s does not follow a provider to another server", async (apiKey) => {
  const [first, second] = [await keyedServer(), await keyedServer()];
  const { methods } = setUp("", { MY_KEY: KEY });
  await methods["providers.save"]({ ...first, apiKey });
  expect(await methods["providers.models"]({ id: "mine" })).toHaveLength(1);
  await expect(methods["providers.test"](second)).rejects.toThrow("needs an API key");
  await methods["providers.save"](second);
  await expect(methods["providers.models"]({ id: "mine" })).rejects.toThrow("needs an API key");
});

test("wrong settings are named", async () => {
  const { resolveModel, methods, keyVariables } = setUp(`providers:
  unset: { api: anthropic, baseUrl: localhost:1, apiKey: "\${MY_KEY}" }
  broken: { api: anthropic, baseUrl: "ftp://x" }`);
  await expect(resolveModel("unset/m")).rejects.toThrow(/providers.unset.apiKey .* MY_KEY/);
  await expect(resolveModel("broken/m")).rejects.toThrow("not an http or https address");
  await expect(resolveModel("openai/m")).rejects.toThrow(/"openai".*OPENAI_API_KEY.*unset, broken/);
  await expect(resolveModel("constructor/m")).rejects.toThrow(UsageError);
  await expect(resolveModel("m")).rejects.toThrow("PROVIDER/ID");
  expect(await methods["providers.list"]({})).toHaveLength(2);
  expect(keyVariables()).toEqual(expect.arrayContaining(["MY_KEY", "OPENAI_API_KEY"]));
});

test("a model's own settings apply", async () => {
  const { resolveModel } = setUp(
    "providers: { p: { api: openai-chat, baseUrl: localhost:1, models: { m: { images: false, contextWindow: 9 } } } }",
  );
  expect(await resolveModel("p/m")).toMatchObject({ takesImages: false, contextWindow: 9 });
});

test.each([
  ["anthropic", "https://api.anthropic.com/v1/", "https://api.anthropic.com"],
  ["anthropic", "api.deepseek.com/anthropic/v1/messages", "https://api.deepseek.com/anthropic"],
  ["openai-chat", " localhost:11434 ", "http://localhost:11434/v1"],
  ["openai-chat", "http://box:8000/v1/chat/completions", "http://box:8000/v1"],
  ["openai-chat", "http://box/chat/completions", "http://box"],
  ["openai-responses", "https://x.example/openai/v1/?api-version=1", "https://x.example/openai/v1?api-version=1"],
] as const)("%s takes the address %j", (api, pasted, expected) => {
  expect(normalizeBaseUrl(api, pasted)).toBe(expected);
});
