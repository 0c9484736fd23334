import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { listenOnLoopback } from "./servers.ts";

/**
 * A small stand-in for Hindsight, for what the real one cannot be made to do: hang, lose an answer, refuse.
 * test/services/hindsight.test.ts checks its answers against the real server's /openapi.json.
 */
export async function startStandIn({ token = undefined } = {}) {
  const operations = new Set();
  const standIn = {
    url: "",
    requests: [],
    /** Each item that was taken in, once per operation. */
    retained: [],
    /** `hang` never answers, `drop` closes at once, `lose` does the work and then closes; a number is a status. */
    fault: undefined,
    /** Why the retains that it has accepted could not be stored. */
    storeError: undefined,
    sent: (ending: string) => standIn.requests.filter(({ path }) => path.endsWith(ending)),
    close() {
      server.closeAllConnections();
      return once(server.close(), "close");
    },
  };

  function facts(bank: string, tags?: string[]) {
    const own = standIn.retained.filter((item) => item.bank === bank && (!tags || tags.includes(item.tags[0])));
    return [...new Map(own.map((item) => [item.document_id, item])).values()].map((item) => ({
      id: item.document_id,
      text: item.content,
      mentioned_at: item.timestamp,
      metadata: item.metadata,
    }));
  }

  function answer({ method, path, bank, body, query }) {
    if (path === "/health") return {};
    if (path === "/v1/default/banks") return { banks: [], total: 0, limit: 1, offset: 0 };
    if (path.endsWith("/memories/recall")) return { results: facts(bank, body.tags) };
    if (path.endsWith("/reflect")) return { text: `There are ${facts(bank, body.tags).length} facts.` };
    if (path.endsWith("/memories/list")) {
      const items = facts(bank, query.tags && [query.tags]);
      return { items, total: items.length, limit: Number(query.limit), offset: 0 };
    }
    const last = decodeURIComponent(path.split("/").at(-1));
    if (method === "PATCH") return facts(bank).find(({ id }) => id === last);
    if (path.includes("/operations/")) {
      return {
        operation_id: last,
        status: standIn.storeError ? "failed" : "completed",
        error_message: standIn.storeError,
      };
    }
    if (method === "PUT") {
      return { bank_id: bank, name: bank, mission: "", disposition: { skepticism: 3, literalism: 3, empathy: 3 } };
    }
    if (!path.endsWith("/memories")) return undefined;
    if (!operations.has(body.operation_id)) standIn.retained.push(...body.items.map((item) => ({ ...item, bank })));
    operations.add(body.operation_id);
    return {
      success: true,
      bank_id: bank,
      items_count: body.items.length,
      async: true,
      operation_id: body.operation_id,
    };
  }

  const server = createServer(async (incoming, response) => {
    const { pathname: path, searchParams } = new URL(incoming.url, standIn.url);
    const request = {
      method: incoming.method,
      path,
      bank: decodeURIComponent(path.split("/")[4] ?? ""),
      query: Object.fromEntries(searchParams),
      body: JSON.parse((await text(incoming).catch(() => "")) || "null"),
      authorization: incoming.headers.authorization,
      answer: undefined,
    };
    standIn.requests.push(request);
    const reply = (status: number, json) => response.writeHead(status).end(JSON.stringify(json));
    const fault = typeof standIn.fault === "function" ? await standIn.fault(request) : standIn.fault;
    if (fault === "hang") return;
    if (fault === "drop") return response.destroy();
    if (typeof fault === "number") return reply(fault, { detail: "Refused for this test" });
    if (token && request.authorization !== `Bearer ${token}`) return reply(401, { detail: "Invalid API key" });
    request.answer = answer(request);
    if (fault === "lose") return response.destroy();
    return request.answer ? reply(200, request.answer) : reply(404, { detail: "Not Found" });
  });
  standIn.url = `http://127.0.0.1:${await listenOnLoopback(server)}`;
  return standIn;
}
