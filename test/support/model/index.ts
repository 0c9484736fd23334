import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { checkPairing, checkSurrogates, checkToolName, demand } from "./checks.ts";
import { sendJson, sendOverflow, sendReply } from "./reply.ts";
import { FORMATS, LazyRequest } from "./request.ts";
import type { Api, ModelOptions, RecordedRequest, ScriptedReply, Server, Step } from "./types.ts";

export type { Api, Fault, ModelOptions, RecordedRequest, ScriptedReply, Step } from "./types.ts";
export type TestModel = Awaited<ReturnType<typeof startModel>>;

export const APIS: Api[] = ["anthropic", "openai-responses", "openai-chat"];

const ROUTES: Record<string, Api> = {
  "/v1/messages": "anthropic",
  "/v1/responses": "openai-responses",
  "/v1/chat/completions": "openai-chat",
};

function check(request: RecordedRequest, server: Server): void {
  demand(request.model, "model: Field required");
  demand(request.body.stream === true, "This server only streams");
  checkSurrogates(request.body);
  for (const name of request.tools) checkToolName(name);
  demand(new Set(request.tools).size === request.tools.length, "Tool names must be unique");
  checkPairing(request.messages);
  FORMATS[request.api].check(request.body, server);
}

async function resolveStep(step: Step, request: RecordedRequest): Promise<ScriptedReply> {
  if (typeof step === "function") return resolveStep(await step(request), request);
  return typeof step === "string" ? { text: step } : step;
}

/**
 * Starts a model on loopback that speaks all three wire formats. `script` is a list of steps used in order, or one
 * function that answers every request (after any pushed steps). A request that a real API would refuse, a step that
 * throws and a script that has run out all get 400 and a line in `rejections`. `url` ends in `/v1`.
 */
export async function startModel(
  script: Step[] | Extract<Step, (request: never) => unknown> = [],
  options: ModelOptions = {},
) {
  const server: Server = { ...options, secret: randomUUID() };
  const steps = Array.isArray(script) ? [...script] : [];
  const requests: RecordedRequest[] = [];
  const rejections: string[] = [];

  async function answer(request: RecordedRequest, size: number, response: ServerResponse): Promise<void> {
    const format = FORMATS[request.api];
    if (options.record !== false) requests.push(request);
    if (size > (options.maxBodyBytes ?? Infinity)) return sendOverflow(response, format);
    try {
      if (options.strict !== false) check(request, server);
      const step = steps.shift() ?? (Array.isArray(script) ? undefined : script);
      demand(step !== undefined, "The script has no step left for this request");
      await sendReply(response, await resolveStep(step, request), request, server);
    } catch (error) {
      const reason = (error as Error).message;
      rejections.push(reason);
      sendJson(response, 400, format.error(400, reason));
    }
  }

  function route({ url = "", headers }: IncomingMessage, chunks: Buffer[], response: ServerResponse): unknown {
    const path = url.split("?")[0] ?? "";
    const api = ROUTES[path];
    const format = FORMATS[api ?? (headers["anthropic-version"] ? "anthropic" : "openai-chat")];
    const key = headers["x-api-key"] ?? headers.authorization?.replace("Bearer ", "");
    if (options.apiKey && key !== options.apiKey)
      return sendJson(response, 401, format.error(401, `Incorrect API key provided: ${key}`));
    if (path === "/v1/models") {
      const data = (options.models ?? ["scripted"]).map((id) => ({ id, object: "model", type: "model" }));
      return sendJson(response, 200, { object: "list", data, has_more: false });
    }
    if (!api) return sendJson(response, 404, format.error(404, `No route for ${path}`));
    const size = chunks.reduce((sum, chunk) => sum + chunk.length, 0);
    return answer(new LazyRequest(api, headers, chunks), size, response);
  }

  const http = createServer({ keepAliveTimeout: 60_000 }, (incoming, response) => {
    const chunks: Buffer[] = [];
    incoming.on("data", (chunk) => chunks.push(chunk)).on("end", () => route(incoming, chunks, response));
  });
  await once(http.listen(options.port ?? 0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(http.address() as AddressInfo).port}/v1`;

  return {
    url,
    requests,
    rejections,
    push: (...more: Step[]) => void steps.push(...more),
    config: (api: Api = "openai-chat") => ({
      providers: { test: { api, baseUrl: url, apiKey: options.apiKey ?? "test-key" } },
      modelRoles: { default: "test/scripted" },
    }),
    async close(): Promise<void> {
      const closed = new Promise((resolve) => http.close(resolve));
      http.closeAllConnections();
      await closed;
    },
  };
}
