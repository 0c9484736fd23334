import { decodeBuffer } from "encoding-sniffer";
import { detectEncoding } from "../editing/encoding.ts";
import { messageOf } from "../protocol/errors.ts";
import { workerJobs } from "../system/worker-jobs.ts";
import type { Jobs } from "./markdown.worker.ts";
import { fetchViaProxy } from "./proxied-fetch.ts";

const MAX_MIB = 5;
const MAX_BYTES = MAX_MIB * 1024 * 1024;
const TIMEOUT_SECONDS = 30;
const REDIRECTS = [301, 302, 303, 307, 308];
/** With no type, or one that says nothing, the content decides. */
const TEXT_TYPES = /^text\/|json|xml|javascript|yaml|toml|octet-stream|^[^/]*$/;

const inWorker = workerJobs<Jobs>("markdown", 20_000);

export type Fetched = { redirect: string } | { status: number; text: string; cutShort?: string };

/** One request. A redirect is reported, never followed. */
export async function fetchPage(url: URL, stop: AbortSignal): Promise<Fetched> {
  const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  const headers = { accept: "text/markdown, text/html;q=0.9, */*;q=0.5", "user-agent": "Belay" };
  try {
    const response = await fetchViaProxy(url, {
      headers,
      redirect: "manual",
      signal: AbortSignal.any([stop, timeout]),
    });
    try {
      const location = REDIRECTS.includes(response.status) && response.headers.get("location");
      return location ? { redirect: new URL(location, url).href } : await readPage(response, url, timeout);
    } finally {
      response.body?.cancel().catch(() => {});
    }
  } catch (error) {
    const cause = timeout.aborted
      ? `no answer in ${TIMEOUT_SECONDS} seconds`
      : messageOf((error as Error).cause ?? error);
    throw new Error(`Cannot fetch ${url}: ${cause}`);
  }
}

async function readPage(response: Response, url: URL, timeout: AbortSignal): Promise<Fetched> {
  const header = response.headers.get("content-type")?.toLowerCase() ?? "";
  const [type = ""] = header.split(/[;,\s]/);
  if (!TEXT_TYPES.test(type)) throw new Error(`it is ${type}, not text.`);
  const { bytes, cutShort } = await readBody(response, timeout);
  const charset = /charset\s*=\s*["']?([\w.:-]+)/.exec(header)?.[1];
  const guess = await detectEncoding(bytes);
  const source = decodeBuffer(bytes, { transportLayerEncodingLabel: charset, defaultEncoding: guess?.name });
  if (source.includes("\0")) throw new Error("it is binary data, not text.");
  const text = type.includes("html") ? await inWorker("toMarkdown", source, url.href) : source;
  return { status: response.status, text, cutShort };
}

/** As much as comes within the limits of size and time. */
export async function readBody(
  { body }: Response,
  timeout: AbortSignal,
): Promise<{ bytes: Buffer; cutShort?: string }> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  try {
    for await (const chunk of body ?? []) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_BYTES)
        return { bytes: Buffer.concat(chunks, MAX_BYTES), cutShort: `Only the first ${MAX_MIB} MiB were read` };
    }
  } catch (error) {
    if (!timeout.aborted || size === 0) throw error;
    return { bytes: Buffer.concat(chunks), cutShort: `The page had not ended after ${TIMEOUT_SECONDS} seconds` };
  }
  return { bytes: Buffer.concat(chunks) };
}
