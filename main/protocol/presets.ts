import type { ProviderSettings } from "./settings/providers.ts";

export interface Preset extends Pick<ProviderSettings, "api" | "baseUrl"> {
  id: string;
  label: string;
  /** A key in this environment variable makes the provider available without any settings. */
  keyVariable?: string;
  /** Runs on the user's machine, and needs no key. */
  local: boolean;
}

function hosted(id: string, label: string, api: Preset["api"], baseUrl: string): Preset {
  return { id, label, api, baseUrl, keyVariable: `${id.toUpperCase()}_API_KEY`, local: false };
}

function local(id: string, label: string, port: number): Preset {
  return { id, label, api: "openai-chat", baseUrl: `http://127.0.0.1:${port}/v1`, local: true };
}

export const PRESETS: Preset[] = [
  hosted("anthropic", "Anthropic", "anthropic", "https://api.anthropic.com"),
  hosted("openai", "OpenAI", "openai-responses", "https://api.openai.com/v1"),
  hosted("openrouter", "OpenRouter", "openai-chat", "https://openrouter.ai/api/v1"),
  hosted("gemini", "Gemini", "openai-chat", "https://generativelanguage.googleapis.com/v1beta/openai"),
  hosted("deepseek", "DeepSeek", "openai-chat", "https://api.deepseek.com/v1"),
  local("ollama", "Ollama", 11434),
  local("lmstudio", "LM Studio", 1234),
  local("llamacpp", "llama.cpp", 8080),
];
