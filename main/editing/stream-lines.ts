import { open } from "node:fs/promises";
import { binaryError } from "./disk.ts";
import { detectEncoding } from "./encoding.ts";
import type { Page } from "./page.ts";
import type { Range } from "./ranges.ts";

const CHUNK_BYTES = 256 * 1024;

/** Puts `ranges` of a file of any size on the page, in flat memory. Gives the line count if it got to the end. */
export async function streamLines(
  page: Page,
  chunks: AsyncIterable<string>,
  ranges: readonly Range[],
): Promise<number | undefined> {
  const pending = [...ranges];
  let index = 0;
  let line = "";
  let lineIsOpen = false;
  for await (const text of chunks) {
    for (let from = 0; from < text.length;) {
      const range = pending[0];
      if (!range) return undefined;
      const newline = text.indexOf("\n", from);
      const wanted = index >= range.start;
      // The page cuts a longer line anyway, so the rest of it need not be held.
      if (wanted && line.length <= page.limits.maxBytes + 1)
        line += text.slice(from, newline < 0 ? undefined : newline);
      lineIsOpen = newline < 0;
      if (lineIsOpen) break;
      if (wanted && !page.add(index, line.endsWith("\r") ? line.slice(0, -1) : line)) return undefined;
      line = "";
      from = newline + 1;
      if (++index >= range.end) pending.shift();
    }
  }
  if (line) page.add(index, line);
  return lineIsOpen ? index + 1 : index;
}

/** The file's text piece by piece, in the encoding that its start has. */
export async function* decodedChunks(path: string, name: string, signal: AbortSignal): AsyncGenerator<string> {
  const handle = await open(path);
  try {
    const buffer = Buffer.allocUnsafe(CHUNK_BYTES);
    const next = async () => buffer.subarray(0, (await handle.read(buffer)).bytesRead);
    const first = await next();
    // Up to an ASCII byte, since half a character would make valid UTF-8 look like something else.
    const encoding = await detectEncoding(first.subarray(0, first.findLastIndex((byte) => byte < 0x80) + 1));
    if (!encoding) throw binaryError(name, (await handle.stat()).size);
    const decoder = encoding.decoder();
    for (let bytes = first.subarray(encoding.bom.length); bytes.length > 0; bytes = await next()) {
      signal.throwIfAborted();
      yield decoder.write(bytes);
    }
  } finally {
    await handle.close();
  }
}
