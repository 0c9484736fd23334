import type {
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from "openai/resources/chat/completions";
import { type Dialect, toChatMessages } from "./chat-history.ts";
import { ChatReader, type Chunk } from "./chat-reader.ts";
import { type Endpoint, isHostedAt, isLoopback, modelSettingsFor } from "./endpoint.ts";
import { streamReply } from "./exchange.ts";
import { createOpenAiClient } from "./openai-client.ts";
import { type ModelRequest, type Provider, ProviderError } from "./provider.ts";
import { ReplyBuilder } from "./reply-builder.ts";
import { createBodyEncoder } from "./wire.ts";

const REFUSES_IMAGES =
  /(not|n't) support.{0,30}(image|vision)|(image|vision).{0,40}(not|only) supported|support image input|unknown variant .image_url|not a multimodal/i;

export function createProvider(endpoint: Endpoint): Provider {
  const client = createOpenAiClient(endpoint);
  const speakers = new Map<string, ReturnType<typeof speaking>>();

  const stream: Provider["stream"] = async (request, onDelta, signal) => {
    const speaker = speakers.get(request.model) ?? speaking(firstDialect(endpoint));
    speakers.set(request.model, speaker);
    const system: ChatCompletionMessageParam[] = request.system ? [{ role: "system", content: request.system }] : [];
    const body = speaker.encode(request, parameters(request, endpoint), system);
    const reply = new ReplyBuilder(onDelta);
    const reader = new ChatReader(reply);
    try {
      const open = (watched: AbortSignal) => client.stream<Chunk>("/chat/completions", body, watched);
      // Hosted gateways send `[DONE]` even after the model behind them has failed.
      const onDone = isLoopback(endpoint.baseUrl) ? () => reader.readDone() : undefined;
      return await streamReply({ endpoint, reply, open, read: (chunk) => reader.read(chunk), onDone }, signal);
    } catch (error) {
      const corrected = reply.parts.length === 0 && correctDialect(speaker.dialect, error);
      if (!corrected) throw error;
      speakers.set(request.model, speaking(corrected));
      return stream(request, onDelta, signal);
    }
  };

  return { stream, listModels: client.listModels };
}

function speaking(dialect: Dialect) {
  return {
    dialect,
    encode: createBodyEncoder("messages", (message, request) => toChatMessages(message, request, dialect)),
  };
}

function firstDialect(endpoint: Endpoint): Dialect {
  return {
    replayReasoning: endpoint.replayReasoning ?? (isHostedAt(endpoint, "deepseek.com") ? "always" : "auto"),
    images: true,
    signedCalls: isHostedAt(endpoint, "googleapis.com"),
  };
}

/** A refusal that names its cause would otherwise meet every later request too. Each point changes at most once. */
function correctDialect(dialect: Dialect, error: unknown): Dialect | undefined {
  if (!(error instanceof ProviderError)) return undefined;
  const { message } = error;
  if (dialect.images && REFUSES_IMAGES.test(message)) return { ...dialect, images: false };
  if (error.kind !== "permanent") return undefined;
  if (!dialect.signedCalls && /thought.signature/i.test(message)) return { ...dialect, signedCalls: true };
  if (dialect.replayReasoning === "auto" && /reasoning_(content|details)|[.'"`]reasoning['"`]/.test(message)) {
    const demanded = /missing|required|must be (passed|provided|included|sent)/i.test(message);
    return { ...dialect, replayReasoning: demanded ? "always" : "never" };
  }
  return undefined;
}

function parameters(request: ModelRequest, endpoint: Endpoint) {
  const { maxTokens, effort } = modelSettingsFor(endpoint, request);
  const isOpenAi = isHostedAt(endpoint, "openai.com") || isHostedAt(endpoint, "openai.azure.com");
  const needsCacheMark = isHostedAt(endpoint, "openrouter.ai") && request.model.startsWith("anthropic/");
  return {
    model: request.model,
    stream: true,
    stream_options: { include_usage: true },
    // Several compatible servers ignore the newer name.
    ...(isOpenAi
      ? { max_completion_tokens: maxTokens, prompt_cache_key: request.cacheKey }
      : { max_tokens: maxTokens }),
    ...(effort && { reasoning_effort: effort as ChatCompletionCreateParamsStreaming["reasoning_effort"] }),
    ...(needsCacheMark && { cache_control: { type: "ephemeral" } }),
    ...(request.tools.length > 0 && {
      tools: request.tools.map((tool) => ({ type: "function" as const, function: tool })),
    }),
  } satisfies Omit<ChatCompletionCreateParamsStreaming, "messages">;
}
