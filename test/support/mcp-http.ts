import { createHash, randomUUID } from "node:crypto";
import { once } from "node:events";
import { serve } from "@hono/node-server";
import {
  createMcpHandler,
  McpServer,
  type Transport,
  WebStandardStreamableHTTPServerTransport,
} from "@modelcontextprotocol/server";
import * as z from "zod";

/**
 * A streamable HTTP server on loopback. It keeps sessions, unless it is `modernOnly` (protocol 2026-07-28). With `key`
 * it wants that Authorization header; with `oauth` it is also its own sign-in service, where the user always agrees.
 */
export async function startHttpServer({
  key = undefined,
  oauth = false,
  modernOnly = false,
  huge = false,
  json = false,
} = {}) {
  const sessions = new Map();
  const accessTokens = new Set();
  const calls: string[] = [];
  const requests = [];
  const modern = createMcpHandler(createServer, { legacy: "reject" });
  let challenge: string;
  let sse: Transport;

  function createServer() {
    const server = new McpServer({ name: "remote", version: "1" });
    const add = (name: string, run) =>
      server.registerTool(name, { description: `Does ${name}.`, inputSchema: z.object({}) }, async () => {
        calls.push(name);
        return { content: [{ type: "text", text: await run() }] };
      });
    add("whoami", () => `You are ${requests.findLast(({ method }) => method === "POST").headers.authorization}`);
    add("hang", () => new Promise(() => {}));
    if (huge) add("huge", () => "x".repeat(33 * 2 ** 20));
    return server;
  }

  async function answerMcp(request: Request) {
    if (modernOnly) return modern.fetch(request);
    const id = request.headers.get("mcp-session-id");
    if (id) return sessions.get(id)?.handleRequest(request) ?? new Response("No such session", { status: 404 });
    const transport = new WebStandardStreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      enableJsonResponse: json,
      onsessioninitialized: (session) => void sessions.set(session, transport),
    });
    await createServer().connect(transport);
    return transport.handleRequest(request);
  }

  const routes = {
    "/mcp"(request: Request) {
      const given = request.headers.get("authorization") ?? "";
      const isRefused = oauth ? !accessTokens.has(given.replace("Bearer ", "")) : key && given !== key;
      const headers = { "www-authenticate": `Bearer resource_metadata="${origin}/resource"` };
      return isRefused ? new Response(`Unknown key ${given}`, { status: 401, headers }) : answerMcp(request);
    },
    // The transport of protocol 2024-11-05, which the SDK's server no longer has.
    "/sse"(request: Request) {
      if (request.method !== "GET") return new Response(null, { status: 405 });
      const body = new ReadableStream({
        async start(stream) {
          const emit = (event: string, data: string) =>
            stream.enqueue(Buffer.from(`event: ${event}\ndata: ${data}\n\n`));
          sse = {
            async start() {},
            async close() {},
            send: async (message) => emit("message", JSON.stringify(message)),
          };
          await createServer().connect(sse);
          emit("endpoint", "/messages");
        },
      });
      return new Response(body, { headers: { "content-type": "text/event-stream" } });
    },
    async "/messages"(request: Request) {
      sse.onmessage(await request.json());
      return new Response(null, { status: 202 });
    },
    "/resource": () => Response.json({ resource: url, authorization_servers: [origin] }),
    "/.well-known/oauth-authorization-server": () =>
      Response.json({
        issuer: origin,
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
        response_types_supported: ["code"],
        code_challenge_methods_supported: ["S256"],
      }),
    "/register": async (request: Request) => Response.json({ ...(await request.json()), client_id: "belay" }),
    "/authorize"(request: Request) {
      const query = new URL(request.url).searchParams;
      challenge = query.get("code_challenge");
      return Response.redirect(`${query.get("redirect_uri")}?code=agreed&state=${query.get("state")}`);
    },
    async "/token"(request: Request) {
      const form = new URLSearchParams(await request.text());
      const proof = createHash("sha256")
        .update(form.get("code_verifier") ?? "")
        .digest("base64url");
      if (proof !== challenge && form.get("refresh_token") !== "refresh-secret") {
        return Response.json({ error: "invalid_grant" }, { status: 400 });
      }
      const access_token = `access-${randomUUID()}`;
      accessTokens.add(access_token);
      return Response.json({ access_token, refresh_token: "refresh-secret", token_type: "Bearer" });
    },
  };

  function fetch(request: Request) {
    const path = new URL(request.url).pathname;
    requests.push({ path, method: request.method, headers: Object.fromEntries(request.headers) });
    return routes[path]?.(request) ?? new Response(null, { status: 404 });
  }

  const listener = serve({ fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  await once(listener, "listening");
  const { port } = listener.address();
  const origin = `http://127.0.0.1:${port}`;
  const url = `${origin}/mcp`;
  return {
    url,
    calls,
    requests,
    sessions,
    accessTokens,
    dropConnections: () => listener.closeAllConnections(),
    resume: () => listener.listen(port, "127.0.0.1"),
    close() {
      listener.close();
      listener.closeAllConnections();
      sessions.clear();
    },
  };
}
