import { randomBytes } from "node:crypto";
import type { ServerResponse } from "node:http";
import { setTimeout as sleep } from "node:timers/promises";
import { FORMATS } from "./request.ts";
import type { Fault, Json, RecordedRequest, ScriptedReply, Server, Turn, WireFormat } from "./types.ts";

const newId = () => randomBytes(8).toString("hex");

export function sendJson(response: ServerResponse, status: number, body: unknown, headers = {}): void {
  response.writeHead(status, { "content-type": "application/json", ...headers });
  response.end(typeof body === "string" ? body : JSON.stringify(body));
}

export function sendOverflow(response: ServerResponse, format: WireFormat): void {
  sendJson(response, 400, format.error(400, format.overflow.message, format.overflow.code));
}

function toTurn(reply: ScriptedReply): Turn {
  const { chunkSize = Number.MAX_SAFE_INTEGER } = reply;
  return {
    ...reply,
    id: newId(),
    calls: (reply.calls ?? []).map((call) => ({
      id: call.id ?? `call_${newId()}`,
      name: call.name,
      arguments: call.arguments ?? JSON.stringify(call.input ?? {}),
    })),
    usage: { input: 1000, output: 20, cacheRead: 0, cacheWrite: 0, ...reply.usage },
    chunks: (text) =>
      Array.from({ length: Math.ceil(text.length / chunkSize) }, (_, n) =>
        text.slice(n * chunkSize, (n + 1) * chunkSize),
      ),
  };
}

function frame(event: Json): string {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

function breakOff(response: ServerResponse, fault: Fault, format: WireFormat): void {
  if (fault.type === "drop") response.write(": gone\n\n", () => response.destroy());
  if (fault.type === "close") response.end();
  if (fault.type === "error") response.end(frame(format.errorEvent(fault.message ?? "Overloaded", fault.code)));
  if (fault.type === "pings" && !response.destroyed) {
    const timer = setInterval(() => response.write(": ping\n\n"), fault.everyMs ?? 50);
    response.on("close", () => clearInterval(timer));
  }
}

export async function sendReply(
  response: ServerResponse,
  reply: ScriptedReply,
  request: RecordedRequest,
  server: Server,
): Promise<void> {
  const format = FORMATS[request.api];
  const { fault } = reply;
  if (fault?.type === "status") {
    const body =
      fault.body ?? format.error(fault.status, fault.message ?? `Scripted status ${fault.status}`, fault.code);
    return sendJson(response, fault.status, body, fault.headers);
  }
  if (fault?.type === "overflow" && Buffer.byteLength(request.raw) > (fault.maxBytes ?? 0))
    return sendOverflow(response, format);

  const cut = fault?.type === "overflow" ? undefined : fault;
  const { content, ending } = reply.events
    ? { content: reply.events, ending: [] }
    : format.events(toTurn(reply), request, server);
  const frames = (cut ? content.slice(0, cut.after) : [...content, ...ending]).map(frame);
  response.writeHead(200, { "content-type": "text/event-stream" });
  while (reply.chunkDelayMs && frames.length > 0 && !response.destroyed) {
    response.write(frames.shift());
    await sleep(reply.chunkDelayMs);
  }
  if (!cut) return void response.end(frames.join(""));
  response.write(frames.join(""));
  breakOff(response, cut, format);
}
