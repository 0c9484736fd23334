import { join } from "node:path";
import { stringify } from "yaml";
import { cacheFolder } from "../../../scripts/setup/commands.mjs";
import { installed, run } from "../../services/setup.ts";
import { CLI } from "../../support/cli.ts";

const PACKAGES = [
  "@oh-my-pi/pi-coding-agent@19.9.4",
  "bun@1.5.0",
  "@mariozechner/pi-coding-agent@0.73.1",
  "@openai/codex@0.177.4",
];
const NAME = "peers-19.9.4-0.73.1-0.177.4";

export const peerModules = join(cacheFolder, NAME, "node_modules");

export function installPeers() {
  return installed(NAME, (prefix) => run("npm", "install", "--prefix", prefix, "--ignore-scripts", ...PACKAGES));
}

/** Large enough that no agent has a reason to compact. */
const WINDOW = 10_000_000;
const call = (name, input) => ({ calls: [{ name, input }] });
const models = (baseUrl) => ({
  providers: {
    mock: {
      baseUrl,
      api: "openai-completions",
      apiKey: "mock",
      models: [{ id: "mock-1", name: "mock-1", contextWindow: WINDOW, maxTokens: 32_000 }],
    },
  },
});

/** The tag in the latest header for a file, as `read` and `edit` print it. */
const headerIn = (text) => [...text.matchAll(/\[[^\]\n]+#[0-9A-F]{3,4}\]/g)].at(-1)?.[0];

/** Codex's default model reaches its tools through one JavaScript tool. */
function codexCode(input) {
  const item = { type: "custom_tool_call", call_id: `call_${crypto.randomUUID()}`, name: "exec", input };
  const usage = { input_tokens: 1000, output_tokens: 20, total_tokens: 1020 };
  const events = [
    { type: "response.created", response: { id: "resp" } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id: "resp", usage } },
  ];
  return { events };
}

const codexShell = (cmd) =>
  codexCode(`text((await tools.exec_command(${JSON.stringify({ cmd, max_output_tokens: 10_000 })})).output)`);

/** For each agent: its settings files, its command line, and the call that it expects for each job. */
export const AGENTS = {
  Belay: {
    files: (baseUrl) => ({
      ".belay/config.yml": stringify({
        providers: {
          mock: { api: "openai-chat", baseUrl, apiKey: "mock", models: { "mock-1": { contextWindow: WINDOW } } },
        },
        modelRoles: { default: "mock/mock-1" },
      }),
    }),
    command: [process.execPath, CLI, "run", "--approval-mode", "auto"],
    shell: (command) => call("bash", { command }),
    read: (path) => call("read", { path: `${path}:1-2000` }),
    search: (pattern) => call("search", { pattern }),
    edit: ({ line, after }, last) => call("edit", { input: `${headerIn(last)}\n${line}:\n+${after}` }),
  },
  omp: {
    files: (baseUrl) => ({
      ".omp/agent/models.yml": stringify(models(baseUrl)),
      ".omp/agent/config.yml": stringify({
        startup: { checkUpdate: false },
        marketplace: { autoUpdate: "off" },
        telemetry: { otlpExportEnabled: false },
        dev: { autoqa: false },
        disabledProviders: ["ollama", "llama.cpp", "lm-studio", "vllm", "litellm", "local", "bifrost", "apple"],
      }),
    }),
    command: [
      join(peerModules, "@oven/bun-linux-x64/bin/bun"),
      join(peerModules, "@oh-my-pi/pi-coding-agent/dist/cli.js"),
      ...["--offline", "--model", "mock/mock-1", "-p"],
    ],
    shell: (command) => call("bash", { command }),
    read: (path) => call("read", { path: `${path}:1-2000` }),
    search: (pattern) => call("grep", { pattern }),
    edit: ({ path, before, after }) => call("edit", { input: `@@:open ${path}\n@@:find\n${before}\n@@:rep\n${after}` }),
  },
  pi: {
    files: (baseUrl) => ({
      ".pi/agent/models.json": JSON.stringify(models(baseUrl)),
      ".pi/agent/settings.json": JSON.stringify({ enableInstallTelemetry: false }),
    }),
    environment: { PI_OFFLINE: "1", PI_TELEMETRY: "0", PI_SKIP_VERSION_CHECK: "1" },
    command: [
      process.execPath,
      join(peerModules, "@mariozechner/pi-coding-agent/dist/cli.js"),
      "--model",
      "mock/mock-1",
      "-p",
    ],
    shell: (command) => call("bash", { command }),
    read: (path) => call("read", { path }),
    search: (pattern) => call("bash", { command: `rg -n ${pattern}` }),
    edit: ({ path, before, after }) => call("edit", { path, edits: [{ oldText: before, newText: after }] }),
  },
  Codex: {
    files: (baseUrl) => ({
      ".codex/config.toml": [
        'model_provider = "mock"',
        `model_context_window = ${WINDOW}`,
        'approval_policy = "never"',
        'sandbox_mode = "workspace-write"',
        "check_for_update_on_startup = false",
        'web_search = "disabled"',
        "analytics.enabled = false",
        "feedback.enabled = false",
        'otel = { exporter = "none", metrics_exporter = "none" }',
        ...[
          "plugins",
          "remote_plugin",
          "apps",
          "api_key_model_discovery",
          "daemon_auto_start",
          "daemon_updates",
          "in_app_updates",
        ].map((feature) => `features.${feature} = false`),
        `model_providers.mock = { name = "mock", base_url = "${baseUrl}", wire_api = "responses", env_key = "MOCK_KEY" }`,
      ].join("\n"),
    }),
    environment: { MOCK_KEY: "mock" },
    command: [process.execPath, join(peerModules, "@openai/codex/bin/codex.js"), "exec"],
    shell: codexShell,
    read: (path) => codexShell(`cat ${path}`),
    search: (pattern) => codexShell(`rg -n ${pattern}`),
    edit({ path, before, after }) {
      const patch = `*** Begin Patch\n*** Update File: ${path}\n@@\n-${before}\n+${after}\n*** End Patch`;
      return codexCode(`text(await tools.apply_patch(${JSON.stringify(patch)}))`);
    },
  },
};
