import { once } from "node:events";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";

/** Listens on loopback for the browser to come back from a sign-in page. Only a visit that brings `state` counts. */
export async function listenForCallback(port: number | undefined, state: string, signal: AbortSignal) {
  const server = createServer((request, response) => {
    const query = new URLSearchParams(request.url?.split("?")[1]);
    const isAwaited = query.get("state") === state && server.emit("callback", query, response);
    if (!isAwaited) answer(response, 400, "Belay is not waiting for this sign-in. Start again from its settings.");
  });
  await once(server.listen({ port: port ?? 0, host: "127.0.0.1", signal }).unref(), "listening", { signal });

  async function receive(exchange: (code: string, issuer?: string) => Promise<unknown>): Promise<void> {
    const [query, response] = (await once(server, "callback", { signal })) as [URLSearchParams, ServerResponse];
    try {
      const code = query.get("code");
      if (!code) throw new Error(query.get("error_description") ?? query.get("error") ?? "No code came back.");
      await exchange(code, query.get("iss") ?? undefined);
      answer(response, 200, "You are signed in. You can close this page and go back to Belay.");
    } catch (error) {
      answer(response, 400, "The sign-in failed. Belay's settings say why.");
      throw error;
    } finally {
      server.close();
    }
  }

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}/callback`;
  return { url, receive, close: () => server.close() };
}

function answer(response: ServerResponse, status: number, text: string): void {
  response.writeHead(status, { "content-type": "text/plain; charset=utf-8", connection: "close" }).end(text);
}
